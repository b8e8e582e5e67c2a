/** The closed word classes of English. Other languages are copied correctly, but get no help from these. */
const FUNCTION_WORDS = new Set(
  `a an the this that these those my our your his her their its some any same another other each every
  i me you he him she it we us they them myself i'm i'd i'll i've we're we'd you're
  something anything everything somewhere anywhere someone somebody anyone here there one ones
  in on at to from for of by with about into onto near around between before after during until till since through via
  per as over under within without up out and or but so then if because while also plus than
  what which who whom whose where when why how
  am is are was were be been being do does did have has had will would can could shall should may might must 's
  please just now too again`.split(/\s+/),
);

export function isFunctionWord(lower: string): boolean {
  return FUNCTION_WORDS.has(lower);
}
