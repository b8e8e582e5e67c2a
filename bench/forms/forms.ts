// Ten forms in the styles of real sites, each with two requests. Model-written before any was run, and not trained on.

/** `fields` is what the form would send, by name. A list gives each way of writing it that is right. */
export type FormCase = { request: string; fields: Record<string, string | string[]> };
export type Sample = { html: string; cases: FormCase[] };

/** A Wednesday. */
export const NOW = '2027-03-10T10:00:00Z';

const labelled = (label: string, name: string, more = ''): string =>
  `<label for="${name}-field">${label}</label><input id="${name}-field" name="${name}" ${more}>`;
const wrapped = (label: string, name: string, more = ''): string =>
  `<label>${label} <input name="${name}" ${more}></label>`;
const area = (label: string, name: string, more = ''): string =>
  `<label>${label} <textarea name="${name}" ${more}></textarea></label>`;
const select = (label: string, name: string, options: Record<string, string>, more = ''): string =>
  `<label>${label} <select name="${name}" ${more}><option value="">Please choose</option>${Object.entries(options)
    .map(([value, text]) => `<option value="${value}">${text}</option>`)
    .join('')}</select></label>`;
const group = (type: string, legend: string, name: string, options: Record<string, string>): string =>
  `<fieldset><legend>${legend}</legend>${Object.entries(options)
    .map(([value, text]) => `<label><input type="${type}" name="${name}" value="${value}"> ${text}</label>`)
    .join('')}</fieldset>`;
const form = (name: string, description: string, ...controls: string[]): string =>
  `<form toolname="${name}" tooldescription="${description}"><input type="hidden" name="csrf" value="x">${controls.join('')}<button>Send</button></form>`;

export const SAMPLES: Sample[] = [
  {
    html: form(
      'reserve_table',
      'Reserve a table at the restaurant.',
      labelled('Name *', 'guest_name', 'required'),
      labelled('Party size *', 'covers', 'type="number" min="1" max="12" required'),
      labelled('Date *', 'res_date', 'type="date" required'),
      labelled('Time *', 'res_time', 'type="time" required'),
      group('radio', 'Seating', 'area', { in: 'Dining room', out: 'Terrace', bar: 'Bar' }),
      labelled('Phone', 'tel', 'type="tel"'),
    ),
    cases: [
      {
        request: 'Table for four on Friday at 7:30 pm on the terrace, under Marta Kowalczyk',
        fields: { guest_name: 'Marta Kowalczyk', covers: '4', res_date: '2027-03-12', res_time: '19:30', area: 'out' },
      },
      {
        request:
          "Hi, I'd like to book for 2 people tomorrow at 1pm. My name is Idris Bello and my number is 07700 900412.",
        fields: {
          guest_name: 'Idris Bello',
          covers: '2',
          res_date: '2027-03-11',
          res_time: '13:00',
          tel: '07700 900412',
        },
      },
    ],
  },
  {
    html: form(
      'search-flights',
      'Search for flights between two cities.',
      '<input name="origin" aria-label="From" required><input name="destination" aria-label="To" required>',
      wrapped('Depart', 'outbound', 'type="date" required'),
      wrapped('Return', 'inbound', 'type="date"'),
      wrapped('Adults', 'adt', 'type="number" min="1" max="9"'),
      select('Cabin', 'cabin', { Y: 'Economy', W: 'Premium economy', C: 'Business', F: 'First' }),
      wrapped('Direct flights only', 'nonstop', 'type="checkbox"'),
    ),
    cases: [
      {
        request: 'Flights from Lisbon to Toronto leaving April 3 and coming back April 17, 2 adults in business',
        fields: {
          origin: 'Lisbon',
          destination: 'Toronto',
          outbound: '2027-04-03',
          inbound: '2027-04-17',
          adt: '2',
          cabin: 'C',
        },
      },
      {
        request: 'I need a direct flight to Nairobi from Amsterdam on 22 May, economy',
        fields: { origin: 'Amsterdam', destination: 'Nairobi', outbound: '2027-05-22', cabin: 'Y', nonstop: 'on' },
      },
    ],
  },
  {
    html: form(
      'shipping_address',
      'Enter the address that the order is delivered to.',
      labelled('First name', 'checkout[first_name]', 'required'),
      labelled('Last name', 'checkout[last_name]', 'required'),
      labelled('Street address', 'checkout[address1]', 'required'),
      labelled('City', 'checkout[city]', 'required'),
      select('State', 'checkout[province]', {
        CA: 'California',
        CO: 'Colorado',
        NY: 'New York',
        OR: 'Oregon',
        TX: 'Texas',
        WA: 'Washington',
      }),
      labelled('ZIP code', 'checkout[zip]', 'pattern="[0-9]{5}" required'),
      group('radio', 'Shipping method', 'rate', { r1: 'Standard', r2: 'Express', r3: 'Overnight' }),
    ),
    cases: [
      {
        request: 'Ship it to Dana Whitfield, 418 Alder Street, Eugene, Oregon 97401, express please',
        fields: {
          'checkout[first_name]': 'Dana',
          'checkout[last_name]': 'Whitfield',
          'checkout[address1]': '418 Alder Street',
          'checkout[city]': 'Eugene',
          'checkout[province]': 'OR',
          'checkout[zip]': '97401',
          rate: 'r2',
        },
      },
      {
        request:
          'Deliver my order to 77 Mesa Drive in Boulder, Colorado. The zip is 80302 and the name is Luis Ortega.',
        fields: {
          'checkout[first_name]': 'Luis',
          'checkout[last_name]': 'Ortega',
          'checkout[address1]': '77 Mesa Drive',
          'checkout[city]': 'Boulder',
          'checkout[province]': 'CO',
          'checkout[zip]': '80302',
        },
      },
    ],
  },
  {
    html: form(
      'contact_support',
      'Send a message to customer support.',
      wrapped('Your email', 'your-email', 'type="email" required'),
      select('Topic', 'topic', { 1: 'Billing', 2: 'Delivery', 3: 'Returns', 4: 'Technical problem' }),
      wrapped('Order number', 'order', 'pattern="[A-Z]{2}-[0-9]+"'),
      area('Message', 'your-message', 'required'),
    ),
    cases: [
      {
        request:
          'Contact support about billing for order KT-20931, my email is noor@example.org, and say "I was charged twice this month"',
        fields: {
          'your-email': 'noor@example.org',
          topic: '1',
          order: 'KT-20931',
          'your-message': 'I was charged twice this month',
        },
      },
      {
        request:
          'Message support about a delivery: the parcel arrived open and one mug is missing. Reply to p.lund@example.com',
        fields: {
          'your-email': 'p.lund@example.com',
          topic: '2',
          'your-message': 'the parcel arrived open and one mug is missing',
        },
      },
    ],
  },
  {
    html: form(
      'apply_for_job',
      'Apply for a job with us.',
      labelled('Full name', 'candidate_name', 'required'),
      labelled('Email', 'candidate_email', 'type="email" required'),
      labelled('Phone', 'candidate_phone', 'type="tel"'),
      labelled('Current company', 'org'),
      select(
        'Position',
        'posting',
        { a1: 'Data analyst', b7: 'Product designer', c3: 'Backend engineer', d9: 'Account manager' },
        'required',
      ),
      labelled('Years of experience', 'question_1', 'type="number" min="0" max="50"'),
      labelled('Expected salary', 'question_2', 'type="number" min="0"'),
      labelled('Earliest start date', 'question_3', 'type="date"'),
      labelled('Portfolio or website', 'urls_portfolio', 'type="url"'),
      wrapped('I am willing to relocate', 'relocate', 'type="checkbox"'),
      labelled('CV', 'resume', 'type="file"'),
    ),
    cases: [
      {
        request:
          "My name is Yuki Tanabe and I'd like to apply for the product designer role. I have 6 years of experience and currently work at Fernwood Labs. You can reach me at yuki@example.net or 415-555-0134. My portfolio is at https://tanabe.example.com. I could start on June 1, I'm expecting 120k, and I'm willing to relocate.",
        fields: {
          candidate_name: 'Yuki Tanabe',
          candidate_email: 'yuki@example.net',
          candidate_phone: '415-555-0134',
          org: 'Fernwood Labs',
          posting: 'b7',
          question_1: '6',
          question_2: '120000',
          question_3: '2027-06-01',
          urls_portfolio: 'https://tanabe.example.com',
          relocate: 'on',
        },
      },
      {
        request: 'Apply as a backend engineer: Samir Haddad, samir.h@example.com, nine years of experience',
        fields: {
          candidate_name: 'Samir Haddad',
          candidate_email: 'samir.h@example.com',
          posting: 'c3',
          question_1: '9',
        },
      },
    ],
  },
  {
    html: form(
      'find_homes',
      'Search homes that are for sale.',
      '<input name="q" placeholder="Town or postcode" toolparamdescription="Where to look" required>',
      wrapped('Min price', 'price_min', 'type="number" step="1000"'),
      wrapped('Max price', 'price_max', 'type="number" step="1000"'),
      wrapped('Bedrooms', 'beds', 'type="number" min="0" max="10"'),
      select('Property type', 'ptype', { det: 'Detached house', ter: 'Terraced house', flt: 'Flat', bun: 'Bungalow' }),
      group('checkbox', 'Must have', 'features[]', { g: 'Garden', p: 'Parking', b: 'Balcony', l: 'Lift' }),
    ),
    cases: [
      {
        request: '3 bedroom bungalows in Harrogate under £450,000 with a garden and parking',
        fields: { q: 'Harrogate', price_max: '450000', beds: '3', ptype: 'bun', 'features[]': 'g,p' },
      },
      {
        request: 'Show me flats for sale in Leith between 200k and 280k with a balcony',
        fields: { q: 'Leith', price_min: '200000', price_max: '280000', ptype: 'flt', 'features[]': 'b' },
      },
    ],
  },
  {
    html: form(
      'claim_expense',
      'Claim back a work expense.',
      labelled('Merchant', 'vendor', 'required'),
      labelled('Amount', 'amt', 'type="number" step="0.01" min="0" required'),
      select('Currency', 'ccy', { USD: 'US dollar', EUR: 'Euro', GBP: 'Pound sterling' }),
      labelled('Date of purchase', 'txn_date', 'type="date" required'),
      select('Category', 'gl', { 6100: 'Travel', 6200: 'Meals', 6300: 'Software', 6400: 'Office supplies' }),
      wrapped('Billable to a client', 'billable', 'type="checkbox"'),
    ),
    cases: [
      {
        request: 'Expense 42.80 euros at Trattoria Belsito yesterday, meals, billable',
        fields: {
          vendor: 'Trattoria Belsito',
          amt: '42.8',
          ccy: 'EUR',
          txn_date: '2027-03-09',
          gl: '6200',
          billable: 'on',
        },
      },
      {
        request: 'I want to claim $129 that I paid to Figma on March 2 for software',
        fields: { vendor: 'Figma', amt: '129', ccy: 'USD', txn_date: '2027-03-02', gl: '6300' },
      },
    ],
  },
  {
    html: form(
      'report_street_problem',
      'Report a problem on a street to the council.',
      group('radio', 'What is the problem?', 'issue-type', {
        pothole: 'Pothole',
        light: 'Broken street light',
        tipping: 'Dumped rubbish',
        graffiti: 'Graffiti',
      }),
      labelled('Which street is it on?', 'street-name', 'required'),
      labelled('When did you notice it?', 'date-seen', 'type="date"'),
      group('radio', 'Is it dangerous?', 'danger', { y: 'Yes', n: 'No' }),
      labelled('Email address (optional)', 'contact-email', 'type="email"'),
    ),
    cases: [
      {
        request:
          "There's a pothole on Carver Road that I noticed yesterday, and it is dangerous. Email me at h.osei@example.com",
        fields: {
          'issue-type': 'pothole',
          'street-name': 'Carver Road',
          'date-seen': '2027-03-09',
          danger: 'y',
          'contact-email': 'h.osei@example.com',
        },
      },
      {
        request: 'Report a broken street light in Mill Lane',
        fields: { 'issue-type': 'light', 'street-name': 'Mill Lane' },
      },
    ],
  },
  {
    html: form(
      'book_vet_visit',
      'Request an appointment at the vet for a pet.',
      wrapped("Owner's name", 'input_1', 'required'),
      wrapped("Pet's name", 'input_2', 'required'),
      select('Species', 'input_3', { dog: 'Dog', cat: 'Cat', rabbit: 'Rabbit', bird: 'Bird' }),
      wrapped('Age in years', 'input_4', 'type="number" min="0" max="40"'),
      select('Reason for visit', 'input_5', { vac: 'Vaccination', chk: 'Check-up', den: 'Dental care', inj: 'Injury' }),
      wrapped('Preferred date and time', 'input_6', 'type="datetime-local"'),
      wrapped('Phone', 'input_7', 'type="tel"'),
    ),
    cases: [
      {
        request:
          'This is Greta Lindqvist. My cat Pickle is 7 years old and is due a vaccination. Could we come in on March 18 at 10:15 am? My phone is 555-0188.',
        fields: {
          input_1: 'Greta Lindqvist',
          input_2: 'Pickle',
          input_3: 'cat',
          input_4: '7',
          input_5: 'vac',
          input_6: '2027-03-18T10:15',
          input_7: '555-0188',
        },
      },
      {
        request: 'Book a vet check-up for my dog Bruno tomorrow at 4pm, owner Tomas Reyes',
        fields: {
          input_1: 'Tomas Reyes',
          input_2: 'Bruno',
          input_3: 'dog',
          input_5: 'chk',
          input_6: '2027-03-11T16:00',
        },
      },
    ],
  },
  {
    html: form(
      'register_for_conference',
      'Register to attend the conference.',
      labelled('First name', 'FNAME', 'required'),
      labelled('Last name', 'LNAME', 'required'),
      labelled('Work email', 'EMAIL', 'type="email" required'),
      labelled('Company', 'COMPANY'),
      labelled('Job title', 'JOBTITLE'),
      group('radio', 'Ticket', 'TICKET', { t1: 'Student', t2: 'Standard', t3: 'VIP' }),
      select('Dietary needs', 'DIET', { veg: 'Vegetarian', vgn: 'Vegan', gf: 'Gluten-free', hal: 'Halal' }),
      select('T-shirt size', 'SHIRT', { s: 'Small', m: 'Medium', l: 'Large' }),
      group('checkbox', 'Workshops', 'WS', { w1: 'Accessibility', w2: 'Security', w3: 'Performance', w4: 'Testing' }),
      wrapped('Send me the newsletter', 'OPTIN', 'type="checkbox"'),
      labelled('Choose a password', 'PASS', 'type="password"'),
    ),
    cases: [
      {
        request:
          "Please register me for the conference. I'm Amara Nwosu, a staff engineer at Bluegate Systems, and my email is amara@example.com. I'd like a VIP ticket and the security and testing workshops. I'm vegan and wear a medium T-shirt.",
        fields: {
          FNAME: 'Amara',
          LNAME: 'Nwosu',
          EMAIL: 'amara@example.com',
          COMPANY: 'Bluegate Systems',
          JOBTITLE: ['staff engineer', 'a staff engineer'],
          TICKET: 't3',
          DIET: 'vgn',
          SHIRT: 'm',
          WS: 'w2,w4',
        },
      },
      {
        request: 'Sign up Felix Brandt, felix@example.edu, for a student ticket, and send the newsletter',
        fields: { FNAME: 'Felix', LNAME: 'Brandt', EMAIL: 'felix@example.edu', TICKET: 't1', OPTIN: 'on' },
      },
    ],
  },
];
