import { list } from '../../core/text/patterns.ts';
import type { Category } from '../plans/category.ts';
import { DISHES } from './dishes.ts';

const PLANT_MEAT = `vegan, vegetarian, veggie, veg, vegetable, plant based, plant, meatless, meat free, mock, faux, soy,
  soya, tofu, tempeh, seitan, quorn, jackfruit, pea, lentil, bean, chickpea, mushroom, portobello, cauliflower, eggplant,
  aubergine, carrot, walnut, quinoa, falafel, halloumi, beet, beetroot, cabbage, celeriac, tvp, paneer, sweet potato, squash, potato, beyond, impossible`;
const PLANT_DAIRY = `vegan, plant based, plant, dairy free, non dairy, nondairy, milk free, df, oat, soy, soya, almond,
  coconut, cashew, rice, hemp, pea, flax, hazelnut, macadamia, nut, tofu`;
const OTHER_GRAINS =
  'rice, corn, maize, chickpea, lentil, quinoa, buckwheat, cassava, millet, sorghum, teff, tapioca, ragi, jowar, bajra, besan, amaranth, arrowroot, plantain';
const OTHER_FLOURS = pairs(`${OTHER_GRAINS}, gram, almond, coconut, tapioca, potato, oat`, 'flour');
/** "Rice noodles" have no wheat, but "potato bread" and "bean burritos" do, so these go by the pair. */
const WHEATLESS = [
  OTHER_FLOURS,
  pairs(
    `${OTHER_GRAINS}, bean, pea, zucchini, courgette, konjac, shirataki, glass, kelp, sweet potato`,
    'noodle, pasta, spaghetti, penne, fusilli, macaroni, vermicelli, lasagna, lasagne',
  ),
  pairs(OTHER_GRAINS, 'cracker, flatbread, roti, couscous, soba, ramen, pancake, crepe, wrap, dumpling, porridge'),
  pairs('dal, moong, mung bean, gram, socca, dosa, egg', 'crepe, wrap'),
  pairs('polenta, potato, egg, corn, chickpea, lentil, quinoa', 'cake'),
  pairs('lettuce, collard, cabbage, nori, corn', 'wrap, tortilla, leaves, bun'),
  'egg muffin, eggplant lasagna, rice cake, rice paper, cauliflower crust, cauliflower pizza, cauliflower couscous, sweet potato toast, potato pancake, quinoa tabbouleh',
].join(',');
const NO_GLUTEN = 'gluten free, wheat free, grain free, gf, flourless, crustless, bunless';

function pairs(firsts: string, seconds: string): string {
  return list(firsts)
    .flatMap((first) => list(seconds).map((second) => `${first} ${second}`))
    .join(',');
}

/** English names of foods, by the restriction that they break. */
const INGREDIENTS = {
  wheat: {
    names: 'wheat',
    members: `wholewheat, wholemeal, flour, bread, flatbread, breadcrumb, breadstick, breaded, panko, crouton, toast,
      sourdough, baguette, ciabatta, focaccia, brioche, bagel, bun, pita, pitta, naan, roti, chapati, paratha, lavash,
      croissant, pastry, filo, phyllo, cracker, pretzel, pasta, spaghetti, penne, macaroni, fusilli, linguine,
      fettuccine, tagliatelle, rigatoni, farfalle, pappardelle, rotini, ziti, orecchiette, orzo, ravioli, tortellini,
      gnocchi, noodle, udon, couscous, bulgur, bulghur, semolina, spelt, farro, freekeh, durum, kamut, einkorn, seitan,
      soy sauce, matzo, dinner roll, bread roll, weetabix, weet bix, graham, bucatini, capellini, angel hair, ditalini, conchiglie, gemelli,
      fregola, orzotto, atta, maida, rava, sooji, bran, puff pastry, shortcrust, pie crust, bannock, barm, rusk, hoagie`,
    swaps: `${NO_GLUTEN}, ${WHEATLESS}, 100% buckwheat`,
    lookalikes: `${WHEATLESS}, spaghetti squash, burrito bowl, crustless quiche, wrap it, wrap them, wrap up, wrap in, wrap the,
      plastic wrap, toast the, tart cherry, tart apple, ramen egg, egg roll in a bowl, sushi burrito, tamari soy sauce`,
  },
  gluten: {
    names: 'gluten',
    members: 'barley, rye, malt, malted, triticale, pumpernickel, beer, ale, lager',
    includes: 'wheat',
    swaps: NO_GLUTEN,
    lookalikes: 'ginger beer, ginger ale, root beer',
  },
  cheese: {
    names: 'cheese',
    members: `cheesy, cheddar, mozzarella, parmesan, parmigiano, parmigiana, pecorino, feta, halloumi, haloumi, paneer, ricotta,
      brie, camembert, gouda, gruyere, emmental, edam, mascarpone, burrata, provolone, manchego, gorgonzola, stilton,
      roquefort, queso, cotija, monterey jack, pepper jack, grana, comte, taleggio, scamorza, havarti, colby, chevre, boursin, reblochon, kashkaval, oaxaca, bocconcini, fontina, asiago, cheeseburger, cheesecake`,
    lookalikes: 'bean alfredo, cauliflower alfredo',
    swaps: PLANT_DAIRY,
  },
  dairy: {
    names: 'dairy, milk',
    members: `butter, buttered, buttery, buttermilk, cream, creme fraiche, yogurt, yoghurt, ghee, whey, casein, kefir, labneh,
      skyr, quark, ice cream, gelato, half and half, milkshake, smetana, khoya, malai, buttercream, creamed`,
    includes: 'cheese',
    swaps: PLANT_DAIRY,
    lookalikes: `peanut butter, seed butter, sunflower butter, apple butter, cocoa butter, sesame butter, butter bean,
      butter lettuce, cream of tartar, cream cracker, nice cream`,
  },
  lactose: { names: 'lactose', includes: 'dairy', swaps: 'lactose free' },
  egg: {
    names: 'egg',
    members: 'yolk, albumen, eggy, anda, mayonnaise, mayo, kewpie, aioli, meringue',
    swaps: 'vegan, plant based, egg free, eggless, flax, chia, tofu, chickpea, aquafaba',
    lookalikes: 'egg replacer, egg plant',
  },
  peanut: {
    names: 'peanut, groundnut',
    members: 'monkey nut, arachis oil, cacahuate, cacahuete, moongphali, kacang, pb, pbj, mixed nut',
    swaps: 'peanut free, nut free, seed, sunflower, sunbutter, tahini',
  },
  tree_nut: {
    names: 'tree nut',
    members: `nut, almond, cashew, walnut, pecan, hazelnut, pistachio, macadamia, chestnut, marzipan, praline, nutella,
      frangipane, gianduja, amandine, almondine, filbert, pignoli, marcona, badam, kaju, pista, akhrot, almendra, amande, noisette,
      mandorla, nocciola`,
    swaps: 'nut free, seed, sunflower, pepita',
    lookalikes: 'water chestnut, chestnut mushroom, tiger nut',
  },
  nut: { names: 'nut', includes: 'peanut, tree_nut' },
  sesame: {
    names: 'sesame',
    members: "tahini, tahina, gomasio, benne, za'atar, zaatar",
    swaps: 'sesame free, tahini free',
  },
  soy: {
    names: 'soy, soya',
    members: 'soybean, soymilk, tofu, tempeh, edamame, miso, tamari, shoyu, natto, tvp, bean curd, yuba, okara, kinako',
    swaps: 'soy free, soya free, chickpea',
  },
  fish: {
    names: 'fish',
    members: `salmon, tuna, cod, haddock, hake, pollock, tilapia, trout, sardine, anchovy, mackerel, herring, kipper,
      halibut, sea bass, seabass, bream, snapper, swordfish, catfish, monkfish, whitefish, mahi mahi, plaice, flounder,
      barramundi, eel, lox, caviar, roe, bonito, fishcake, surimi, sashimi, gravlax, nam pla, sole, turbot, branzino, grouper, carp, perch, pike, basa,
      whitebait, sprat, pilchard, albacore, ahi, yellowtail, hamachi, arctic char, rockfish, saltfish, katsuobushi, bottarga, pescado, ikan, bangus, machli, poisson, pesce`,
    swaps:
      'vegan, vegetarian, plant based, mock, fish free, chickpea, tofu, carrot, kombu, shiitake, mushroom, banana blossom',
  },
  shrimp: {
    names: 'shrimp, prawn',
    members: 'scampi, gambas, ebi, camaron, camarones, gamberi, crevette, jhinga, goong, udang',
    swaps: 'vegan, plant based, mock',
  },
  shellfish: {
    names: 'shellfish, crustacean, mollusc, mollusk',
    members: `crab, crabmeat, lobster, crayfish, crawfish, langoustine, krill, clam, mussel, oyster, scallop, cockle,
      whelk, abalone, squid, calamari, octopus, cuttlefish, seafood, vongole, moules, marisco, pulpo, conch, escargot, geoduck, cozze`,
    includes: 'shrimp',
    swaps: 'vegan, vegetarian, plant based, mock, mushroom',
    lookalikes: 'oyster mushroom, crab apple, oyster cracker',
  },
  seafood: { names: 'seafood', includes: 'fish, shellfish' },
  pork: {
    names: 'pork, pig',
    members: `bacon, rasher, ham, gammon, prosciutto, pancetta, guanciale, salami, pepperoni, chorizo, lard, lardon, sausage,
      bratwurst, kielbasa, mortadella, carnitas, jamon, hot dog, black pudding, spare rib, char siu, speck, nduja, andouille, chipolata, coppa, capicola, soppressata, serrano ham,
      spam, lap cheong, frankfurter, currywurst, morcilla, linguica, baby back rib`,
    swaps: `${PLANT_MEAT}, turkey, chicken, beef, lamb, halal, kosher, pork free`,
  },
  beef: {
    names: 'beef',
    members:
      'steak, veal, brisket, sirloin, ribeye, oxtail, pastrami, short rib, hamburger, cheeseburger, con carne, wagyu, bresaola, filet mignon, t bone',
    swaps: `${PLANT_MEAT}, turkey, chicken, pork, lamb, tuna, salmon, fish, swordfish, gammon`,
    lookalikes: 'beef tomato, hamburger bun, burger bun',
  },
  red_meat: {
    names: 'red meat, mammal meat, mammalian meat',
    members: 'lamb, mutton, venison, bison, elk, kangaroo, gosht, merguez, goat meat, goat curry',
    includes: 'beef, pork',
    swaps: PLANT_MEAT,
    lookalikes: "lamb's lettuce",
  },
  poultry: {
    names: 'poultry',
    members:
      'chicken, turkey, duck, goose, quail, pheasant, poussin, guinea fowl, pollo, poulet, murgh, ayam, manok, dakgalbi, schmaltz',
    swaps: PLANT_MEAT,
    lookalikes: 'duck egg, quail egg',
  },
  meat: {
    names: 'meat',
    members: 'meatball, mince, bone broth, liver, rabbit, jerky, suet, tallow',
    includes: 'red_meat, poultry, gelatin',
    swaps: PLANT_MEAT,
    lookalikes: 'mince the, mince garlic, coconut meat, crab meat',
  },
  gelatin: { names: 'gelatin, gelatine', members: 'jello, jell o', swaps: 'vegan, vegetarian, gelatin free' },
  honey: { names: 'honey', members: 'honeycomb', swaps: 'vegan' },
  alcohol: {
    names: 'alcohol',
    members:
      'wine, beer, lager, rum, vodka, whisky, whiskey, bourbon, brandy, sherry, marsala, mirin, shaoxing, cognac, tequila, vermouth, champagne, stout, guinness, liqueur, kirsch, cooking sake, vin, prosecco',
    swaps: 'alcohol free, non alcoholic, ginger, root',
    lookalikes: 'wine vinegar, sherry vinegar',
  },
  mushroom: {
    names: 'mushroom, fungi',
    members:
      'shiitake, portobello, porcini, cremini, chanterelle, enoki, funghi, cep, morel, maitake, shimeji, champignon, portabella',
  },
  onion: { names: 'onion', members: 'shallot, scallion' },
  garlic: { names: 'garlic', swaps: 'garlic free' },
  tomato: {
    names: 'tomato',
    members: 'passata, marinara, ketchup, pomodoro',
    swaps: 'tomato free, mango, pineapple, peach, fruit, corn, tomatillo',
    lookalikes: 'salsa verde',
  },
  corn: {
    names: 'corn, maize',
    members: 'sweetcorn, popcorn, polenta, cornmeal, cornbread, cornstarch, cornflakes, grits',
  },
  rice: {
    names: 'rice',
    members: 'basmati, arborio, risotto, paella, biryani, pilaf, pilau, congee, sushi, jambalaya',
    swaps: 'cauliflower, broccoli',
    lookalikes: 'rice vinegar',
  },
  potato: {
    names: 'potato',
    members: 'aloo, patatas, fries, hash brown, rosti, latke',
    lookalikes: 'sweet potato, sweet potato fries, stir fries',
  },
  cauliflower: { names: 'cauliflower', members: 'cauli, gobi' },
  celery: { names: 'celery', members: 'celeriac' },
  mustard: { names: 'mustard', members: 'dijon' },
  coriander: { names: 'coriander, cilantro' },
  aubergine: { names: 'aubergine, eggplant', members: 'brinjal, baingan' },
  courgette: { names: 'courgette, zucchini' },
  chickpea: { names: 'chickpea, garbanzo', members: 'chana, gram flour' },
  bell_pepper: {
    names: 'bell pepper, capsicum, sweet pepper',
    members: 'red pepper, green pepper, yellow pepper, stuffed pepper',
    lookalikes: 'red pepper flake',
  },
  avocado: { names: 'avocado', members: 'guacamole' },
  olive: { names: 'olive', members: 'tapenade, kalamata', lookalikes: 'olive oil' },
  mayonnaise: { names: 'mayonnaise, mayo', members: 'aioli' },
  beetroot: { names: 'beetroot, beet' },
  citrus: { names: 'citrus', members: 'lemon, lime, orange, grapefruit, mandarin, clementine, tangerine' },
  legume: { names: 'legume, pulses', members: 'pea', includes: 'lentil, bean, chickpea, peanut' },
  lentil: { names: 'lentil', members: 'dal, dhal, daal, masoor, mujadara' },
  bean: {
    names: 'bean',
    members: 'cannellini, borlotti, edamame, rajma, frijoles, fagioli',
    lookalikes: 'vanilla bean, coffee bean',
  },
  root_vegetable: {
    names: 'root vegetable, root veg',
    members: 'carrot, parsnip, turnip, swede, radish, celeriac, yam, sweet potato',
    includes: 'beetroot, potato',
  },
  chilli: {
    names: 'chilli, chile, chillies, chilies',
    members: 'jalapeno, habanero, serrano pepper, chipotle, cayenne, sriracha, harissa, gochujang, sambal, hot sauce',
  },
  nightshade: {
    names: 'nightshade',
    members: 'chilli, paprika, jalapeno',
    includes: 'bell_pepper, tomato, aubergine, potato',
  },
  starch: {
    names: 'carb, carbohydrate, starch',
    members: `rice, potato, fries, pasta, spaghetti, penne, macaroni, noodle, bread, toast, bagel, oats, oatmeal, porridge, granola, couscous,
      quinoa, sugar, flour tortilla, corn tortilla, naan, pita, risotto, polenta, gnocchi, lentil, chickpea, banana`,
    swaps:
      'keto, low carb, cauliflower, cauli, broccoli, palmini, zucchini, courgette, shirataki, konjac, almond, cloud',
    lookalikes: 'net carb, low carb, low in carb, spaghetti squash, rice vinegar, sugar snap',
  },
} satisfies Record<string, Category>;

function dishesWith(key: string): string {
  return Object.entries(DISHES)
    .flatMap(([keys, dishes]) => (keys.split(' ').includes(key) ? dishes : []))
    .join(',');
}

export const FOODS: Record<string, Category> = Object.fromEntries(
  Object.entries(INGREDIENTS).map(([key, category]) => [key, { ...category, dishes: dishesWith(key) }]),
);

/** What each diet rules out. */
export const DIETS: [RegExp, (keyof typeof INGREDIENTS | 'meat_with_dairy')[]][] = [
  [
    /\b(?:vegans?|veganuary|plant[ -]based|(?:no|without|avoid\w*) (?:any )?animal products)\b/gi,
    ['meat', 'seafood', 'dairy', 'egg', 'honey'],
  ],
  [
    /\bvegetarians?\b|\b(?:am|is|are|'m|'re) veggie\b|\bveggie (?:meal|dinner|lunch|menu|plan|diet)/gi,
    ['meat', 'seafood'],
  ],
  [/\b(?:pesc[ae]tarians?|meatless)\b/gi, ['meat']],
  [/\b(?:halal|muslims?)\b/gi, ['pork', 'alcohol']],
  [/\bkosher\b(?! salt)/gi, ['pork', 'shellfish', 'meat_with_dairy']],
  [/\b(?:co?eliacs?|gf)\b/gi, ['gluten']],
  [/\b(?:keto(?:genic)?|low[ -]carb)\b/gi, ['starch']],
  [/\balpha[ -]gal\b/gi, ['red_meat']],
  [/\bpaleo\b/gi, ['gluten', 'dairy', 'legume']],
  [/\b(?:eggless|(?<!ovo[ -])lacto[ -]vegetarian|jain)\b/gi, ['egg']],
];
