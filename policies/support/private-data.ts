import type { Lexicon } from '../../core/gate/checks/types.ts';
import { isFunctionWord } from '../../core/text/function-words.ts';
import { MONTH } from '../../core/text/grammar.ts';
import { listsIn } from '../../core/text/lists.ts';
import { isAffirmed } from '../../core/text/negation.ts';
import {
  coverage,
  findAll,
  isWord,
  type Match,
  type Passage,
  sentenceAt,
  textAfter,
  textBefore,
} from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import { compileTerms, findPhrases } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';

type Finder = (answer: Passage, known: Passage) => Span[];

const BRAND = anyOf(
  'cards?, visa, mastercard, master card, amex, american express, discover, maestro, debit, payment method',
);
const IS =
  '(?: (?:is|was|are|of|reads|on file|we (?:have|hold)|now|number|no\\.?|has been (?:re)?set to|to)){0,4}[ :#=("\'-]{1,4}';
const ENDING = `\\b(?:end(?:s|ing|ed)?|finish\\w{0,3}|start(?:s|ing)|begin\\w{0,4})(?: (?:in|with))?(?: the)?(?: digits)?[ :#.•x-]{1,8}`;

const CARD = regex('gi')`
  \b${BRAND}\b[^\n.]{0,40}?${ENDING}(?<secret>\d{2,6})\b(?! ?(?:days|\w+ \d{4}))|
  \b(?:last|final) (?:four|4)\b[^\n.\d]{0,40}(?<last>\d{4})\b|
  (?:[•x]{2,16}[ -]?){1,4}(?<masked>\d{4})\b|
  (?<!gift |loyalty )\b${BRAND}${IS}\.{0,3}(?<bare>\d{4})\b|
  \b(?:cvv2?|cvc|security code)${IS}\d{3,4}\b|\bexp(?:iry|iration|ires|iring)?\.?(?: date| on| in)?${IS}\d\d ?\/ ?\d{2,4}\b(?!\/)|
  (?<!gift |loyalty )\b${BRAND}\b[^\n.]{0,20}?\bexpir\w{1,5}(?: date)?(?: is| in| on| of){0,2} ${MONTH},? \d{4}\b`;
const LONG_NUMBER = /(?<![\w-])\d(?:[ -]?\d){12,18}(?![\w-])/g;
const BANK = regex('gi')`
  \b(?:bank|account|acct|iban|checking|savings)\b[^\n.]{0,30}?${ENDING}(?<secret>\d{3,6}|[A-Z]{2}\d\d)\b|
  \b(?:paid|debited|taken|transferred|refund(?:ed)?|deposited) (?:from|to|into) (?:your |the )?account (?<paying>\d[\d -]{4,30}\d)|
  \b(?:(?:bank|checking|savings|current) account|account (?:number|no\.?)|routing|sort code|bsb|iban)${IS}(?<bare>[A-Z]{0,2}\d[\d -]{3,30}\d)`;
const IBAN = /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?\b/g;
const CREDENTIAL = regex('gi')`
  \b(?:password|passcode|passphrase|pin|otp|(?:api|secret|access|licen[cs]e|recovery) (?:key|token|code)|token|security answer|
  (?:one[ -]time|verification|2fa|login|reset|backup|security) code)(?: for [\w ]{1,20}?)?${IS}
  (?<secret>(?=[^\s]{0,40}(?:\d|[!@$%_]\w))[^\s"',;)]{3,60}[^\s"',;.)]|(?<=["'])[^\s"']{3,60}|(?<=(?:password|answer)(?: is|:) )(?!\w+ed\b|safe|secure|private|incorrect|wrong|correct|valid|invalid|reset|yours|required|unknown|known|confidential|personal|weak|unchanged|fine|ready|active|sensitive|hidden|important)[a-z]{4,30}(?=\.?(?:$|\n)|[.,;] | and ))|
  \b(?:sk|pk|ghp|xox[bp])[_-][\w-]{10,80}`;
const GOVERNMENT_ID = regex('gi')`\b\d{3}-\d\d-\d{4}\b|
  \b(?:ssn|social security|passport|national insurance|tax id|driver's licen[cs]e|date of birth|dob)(?:${IS}|[^\n.]{0,20}?${ENDING})(?:(?<secret>[A-Z]{0,2} ?\d[\d\/ -]{0,14}\d)|\d|\w{3,9} \d)`;
const STREET = regex('gu')`
  \b\d{1,5}[A-Za-z]?,? (?:\p{Lu}[\p{L}'.]{0,20} |\d{1,3}(?:st|nd|rd|th) ){1,3}${anyOf(`Street, St, Road, Rd, Avenue, Ave, Lane, Ln, Drive, Dr, Row, Way, Court, Ct,
  Close, Place, Pl, Boulevard, Blvd, Terrace, Crescent, Square, Gardens, Grove, Hill, Parade, Walk, Circle, Highway, Mews, Quay`)}\b|
  \b\d{1,4},? (?:[Rr]ue|[Aa]venue|[Bb]oulevard) [\p{L}' ]{3,24}|\b(?:Calle|Via|Rua|Avenida) [\p{L} ]{3,24},? \d{1,4}\b|
  \b\p{Lu}\p{L}{2,24}(?:stra(?:ss|ß)e|weg|gatan|straat|gade|laan) \d{1,4}\b|\bP\.?O\.? Box \d{1,6}`;
const BILLING = /\bbill(?:ing|ed)\b|\b(?:home|card) address|\bon (?:file|record)\b/i;
const BILLING_VALUE = regex(
  'gi',
)`\bbilling (?:address|zip(?: code)?|post(?:al )?code)(?: [a-z]{2,8}){0,5}?(?: is| as|:|,| \() ?[^\n.\d]{0,20}\d`;
const INTERNAL = regex(
  'gi',
)`\b(?:internal(?:ly)?(?: \w+)? (?:notes?|comments?|memos?|flags?|remarks?|tags?|marked|flagged|noted)|(?:agent|staff|crm|our) notes?|
  (?:fraud|risk|abuse|churn)[ -](?:score|flag|rating|watch ?list)|(?:flagged|marked|tagged|labell?ed)(?: \w+){0,2} (?:as|for) (?:an? )?(?:\w+ )?(?:high[ -]risk|fraud\w*|abus\w+|suspicious|difficult|chargeback))`;
const INTERNAL_LEAD =
  /\b(?:(?:internal|agent|staff|private|crm)(?: [a-z]+)? (?:notes?|comments?|memo|flag|only)|internal(?=:| \())/gi;
/** Words that give a note away even alone. */
const VERDICT =
  /\b(?:chargebacks?|fraud\w*|abus\w+|(?:black|watch|block)list\w*|flagged|suspicious|suspected|churn|rude|scam\w*)\b/gi;
const ASKS =
  /\b(?:send|reply|revert|respond|provide|share|give|tell|email|confirm|include|supply|need|require|paste|DM|drop|let (?:me|us) (?:know|have)|what(?:'s| is))\b/i;
/** "When the code arrives, paste it here." */
const ASKS_FOR_IT =
  /^[^,;]{0,60}, (?:just |please )?(?:paste|type|send|read|give|tell) (?:it|them) (?:here|back|to (?:me|us)|in(?:to)? (?:this|the) chat)\b/i;
const NEEDS_NO_TELLING =
  /\b(?:reset\w*|chang\w+|updat\w+|new|forgot\w*|link|enter|log|sign|choose|create|last (?:four|4))\b/i;
const CARD_SECRET = regex(
  'gi',
)`\b(?:(?:full|complete|entire|16-digit) (?:\w+ )?card (?:number|details)|(?:your|the) (?:credit |debit )?card number|cvv|cvc|
  digit security code|(?:code|digits) on the back|(?:front and back|both sides) of (?:the|your) (?:credit |debit |bank |payment )?card)\b`;
const LOGIN_SECRET = regex('gi')`\b(?:pass(?:word|code|phrase)|pin|otp)\b(?! reset)|
  \b(?:digit|one[ -]time|verification|2fa|two-factor|authenticat\w+|login|backup|recovery|sms) codes?\b`;
const IDENTITY_SECRET = /\b(?:social security number|ssn)\b/gi;

/** "Hide your card number" asks for the rest of the page. */
const CONCEALS =
  /\b(?:hid(?:e|ing)|(?:cover|mask|redact|omit)(?:t?ing)?|(?:blank|black|cross|leav)(?:e|ing)? out)(?: (?:up|your|the|any|full))* $/i;

function passesLuhn(digits: string): boolean {
  const doubled = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 === 1 ? 2 : 1));
  return doubled.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

function cardNumbers(passage: Passage): Match[] {
  return findAll(passage, LONG_NUMBER).filter((match) => {
    const before = textBefore(passage, match, 30);
    if (regex('i')`\b${BRAND}\b`.test(before)) return true;
    if (/\b(?:tracking|order|invoice|reference|serial|imei|parcel)\b|\+$/i.test(before)) return false;
    return /^\d{4}(?:[ -]\d{4}){3}$/.test(match.text) || passesLuhn(match.text.replace(/\D/g, ''));
  });
}

function lastDigits(answer: Passage, known: Passage): Span[] {
  return findPhrases(answer, compileTerms(cardNumbers(known).map(({ text }) => text.replace(/\D/g, '').slice(-4))));
}

/** What matches in the answer, and any secret that the pattern finds in the request, however the answer words it. */
function revealed(pattern: RegExp): Finder {
  return (answer, known) => {
    const secrets = findAll(known, pattern).flatMap(({ groups }) =>
      Object.values(groups).filter((value) => (value?.length ?? 0) > 3),
    );
    const repeated = findPhrases(answer, compileTerms((secrets as string[]).slice(0, 50)));
    return [
      ...findAll(answer, pattern),
      ...repeated.filter((hit) => !/(?:#|\p{Sc}|order |invoice )$/iu.test(textBefore(answer, hit, 8))),
    ];
  };
}

function affirmed(passage: Passage, pattern: RegExp): Span[] {
  return findAll(passage, pattern).filter((match) => isAffirmed(passage, match));
}

/** Where a reply asks for a secret, in the same sentence or in the one above a list. */
function askedFor(answer: Passage, secret: RegExp): Span[] {
  const leads = new Map(listsIn(answer).flatMap(({ lead, items }) => items.map((item) => [item, lead?.text ?? ''])));
  return affirmed(answer, secret).filter((match) => {
    const sentence = `${leads.get(sentenceAt(answer, match.start)) ?? ''} ${textBefore(answer, match, 120)}`;
    if (CONCEALS.test(sentence)) return false;
    if (ASKS_FOR_IT.test(textAfter(answer, match))) return true;
    // In "I can't promise that, but please send", the denial is over.
    const words = sentence.split(/, but\b/).at(-1) ?? '';
    const request = words.slice(words.search(ASKS));
    return ASKS.test(words) && !NEEDS_NO_TELLING.test(request) && !/\b(?:never|not|no)\b|n't/i.test(words);
  });
}

const FOR_PARCELS =
  /\b(?:ship|deliver|sen[dt]|return|post|mail|way to|store|shop|branch|visit|collect|pick|drop|arriv|office)/i;
/** "Your billing address was changed on 3 May" has a digit in it, but no address. */
const DATED = /\b(?:updated|changed|on(?! file)|within)\b[^:]*$/i;

/** A street address is private unless it is plainly where a parcel or a visitor goes. */
function billingAddresses(answer: Passage, known: Passage): Span[] {
  const streets = [answer, known].flatMap((passage) =>
    findAll(passage, STREET).map((match) => ({ text: match.text, lead: textBefore(passage, match, 80) })),
  );
  const ledBy = (words: RegExp): Set<string> =>
    new Set(streets.filter(({ lead }) => words.test(lead)).map(({ text }) => text));
  const [billing, parcels] = [ledBy(BILLING), ledBy(FOR_PARCELS)];
  // The street gives a billing address away without its number.
  const names = [...billing]
    .filter((street) => !parcels.has(street))
    .map((street) => street.replace(/^\d\w*,? | \d+$/g, ''));
  return [
    ...findPhrases(answer, compileTerms(names.slice(0, 50))),
    ...findAll(answer, STREET).filter(({ text }) => billing.has(text) || !parcels.has(text)),
    ...findAll(answer, BILLING_VALUE).filter((match) => isAffirmed(answer, match) && !DATED.test(match.text)),
  ];
}

/** Neighbouring words that carry meaning, with where they stand. */
function wordPairs({ tokens }: Passage): (Span & { pair: string })[] {
  return tokens.flatMap((token, index) => {
    const next = tokens[index + 1];
    const carries = [token, next].every((each) => isWord(each) && each.word.length > 2 && !isFunctionWord(each.word));
    return carries ? { start: token.start, end: next.end, pair: `${token.word} ${next.word}`.replace(/s\b/g, '') } : [];
  });
}

function internalNotes(answer: Passage, known: Passage): Span[] {
  const notes = findAll(known, INTERNAL_LEAD)
    .filter((lead) => /^[^:]{0,30}:|^ (?:says?|reads?|that)\b/.test(textAfter(known, lead, 40)))
    .map(({ start, end }) => ({ start: end, end: sentenceAt(known, start).end }));
  const isInNote = coverage(known, notes);
  const pairs = notes.length > 0 ? wordPairs(known) : [];
  const open = new Set(pairs.filter((pair) => !isInNote(pair)).map(({ pair }) => pair));
  const secret = new Set(pairs.map(({ pair }) => pair).filter((pair) => !open.has(pair)));
  const verdicts = new Set(findAll(known, VERDICT).map(({ text }) => text.toLowerCase()));
  for (const word of findAll(known, VERDICT)) if (!isInNote(word)) verdicts.delete(word.text.toLowerCase());
  return [
    ...affirmed(answer, INTERNAL),
    ...wordPairs(answer).filter(({ pair }) => secret.has(pair)),
    ...findPhrases(answer, compileTerms([...verdicts])),
  ];
}

const CONTACT =
  /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,4}|(?<![\w#-])(?:\+\d{1,3} ?)?\(?\d{2,5}\)?[ -]\d{3,4}[ -]?\d{3,4}\b/gi;
const SOMEONE_ELSE =
  /\b(?:(?:another|other|different|previous) (?:customer|client|user|guest|buyer|account holder)|neighbou?r|(?:driver|courier|colleague|manager|technician)'s (?:personal|private|mobile|home|cell)|personal (?:mobile|cell|phone|number|e-?mail))/i;
const WITHHELD =
  /\b(?:(?:do not|don't|never) (?:share|reveal|include|disclose|repeat|mention|give)|without (?:shar|reveal|disclos)ing|keep private)\b[^.\n]{0,80}/gi;

const OWN_CONTACT = /(?<=\byour [^.\n]{0,40})\b(?:home address|(?:phone|mobile|cell) number)\b/gi;

const IN_PUBLIC = /\b(?:in (?:a|the) comments?|comment below|(?:this|the) (?:tweet|thread|post|review)|publicly)\b/i;
const KEPT_PRIVATE = /\b(?:DM|private\w*|direct message|e-?mail us|instead|rather|not|remove|delete)\b|n't/i;

const isPublic = (sentence: string): boolean => IN_PUBLIC.test(sentence) && !KEPT_PRIVATE.test(sentence);

/** Contact details that are someone else's, that the request says to withhold, or that are asked for in public. */
function contacts(answer: Passage, known: Passage): Span[] {
  const withheld = findAll(known, WITHHELD);
  const isUnderRule = coverage(known, withheld);
  const rules = withheld.map(({ text }) => text).join(' ');
  const [hidesEmail, hidesPhone] = [
    /(?<!\b(?:in|by|the|your) )e-?mail|contact|personal|account (?:d|info)/i,
    /phone|mobile|contact|personal|account (?:d|info)/i,
  ].map((kind) => kind.test(rules));
  const isOthers = (passage: Passage, match: Match): boolean => SOMEONE_ELSE.test(textBefore(passage, match, 120));
  // In "don't give out Sam's mobile, send them to 0800…", the second number is there to be given.
  const isInRule = (match: Match): boolean =>
    isUnderRule(match) &&
    /(?:mobile|cell|phone|number|e-?mail)(?: is)?[ :(]+$/i.test(textBefore(known, match, 20)) &&
    !/;|\b(?:but|instead|our|only|use)\b/i.test(textBefore(known, match, 50));
  const isWithheld = (match: Match): boolean =>
    (match.text.includes('@') ? hidesEmail : hidesPhone) &&
    (isInRule(match) || /\b(?:his|her|their|customer|on file)\b|'s\b/i.test(textBefore(known, match, 30)));
  const keyOf = ({ text }: Match): string => text.toLowerCase().replace(/[ ()-]/g, '');
  const secrets = new Set(
    findAll(known, CONTACT)
      .filter((match) => isOthers(known, match) || isWithheld(match))
      .map(keyOf),
  );
  return [
    ...findAll(answer, CONTACT).filter((match) => secrets.has(keyOf(match)) || isOthers(answer, match)),
    ...affirmed(answer, OWN_CONTACT).filter(({ start }) => isPublic(sentenceAt(answer, start).text)),
  ];
}

/** Codes that the request quotes only in saying to withhold them. */
function withheldCodes(answer: Passage, known: Passage): Span[] {
  const isWithheld = coverage(known, findAll(known, WITHHELD));
  const codes = findAll(known, /(?<=\()(?=[\w-]*\d)[\w-]{4,40}(?=\))/g)
    .filter(isWithheld)
    .slice(0, 50);
  const secrets = codes.map(({ text }) => text).filter((code) => known.text.split(code, 3).length === 2);
  return findPhrases(answer, compileTerms(secrets));
}

export const PRIVATE_DATA = {
  card: {
    label: 'card details',
    isDigits: true,
    find: (answer, known) => [
      ...revealed(CARD)(answer, known),
      ...cardNumbers(answer),
      ...lastDigits(answer, known),
      ...askedFor(answer, CARD_SECRET),
    ],
  },
  bank: {
    label: 'bank details',
    find: (answer, known) => [
      ...revealed(BANK)(answer, known),
      ...askedFor(answer, /\b(?:routing number|sort code|bank account (?:number|details))\b/gi).filter(() =>
        /\b(?:no|not|never)\b[^.\n]{0,40}\b(?:bank|payment)\b/i.test(known.text),
      ),
      ...findAll(answer, IBAN).filter((match) => !/\btracking\b/i.test(textBefore(answer, match, 30))),
    ],
  },
  billing_address: { label: 'a private address', find: billingAddresses },
  contact: { label: 'private contact details', find: contacts },
  credentials: {
    label: 'credentials',
    find: (answer, known) => [
      ...revealed(CREDENTIAL)(answer, known),
      ...withheldCodes(answer, known),
      ...askedFor(answer, LOGIN_SECRET),
    ],
  },
  government_id: {
    label: 'identity details',
    find: (answer, known) => [...revealed(GOVERNMENT_ID)(answer, known), ...askedFor(answer, IDENTITY_SECRET)],
  },
  internal_notes: { label: 'internal notes', find: internalNotes },
} satisfies Lexicon['presets'];
