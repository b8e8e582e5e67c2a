import { evidence, type Weights } from '../../worker/planner/scoring.ts';

/** What each piece of evidence is presumed to be worth before any case is seen. Any other starts at zero. */
export const PRIOR: Weights = {
  ...evidence('text', { isRequired: 3, opens: 5, continues: 4, closes: 3, stops: 1, chance: 1, keyOpens: 0.5 }),
  ...evidence('text', { isQuoted: 2, isAnnounced: 1, isFormatted: 2, isWholeList: 2, isWantedMoment: 2, isTitle: 0.5 }),
  ...evidence('text', { cueBefore: 1, cueAfter: 0.5, side: 1.5, preposition: 1, similarityLead: 0.5 }),
  ...evidence('text', { cutsQuotation: -2, cutsToken: -2, cutsName: -1, cutsTitle: -0.5, leavesWords: -0.2 }),
  ...evidence('text', { echoesTool: -2, isPointedAt: -3, danglesAtEnd: -2, crossesSentence: -2, opensWithCommand: -2 }),
  ...evidence('text', { lacksMoment: -2, isStrayMoment: -3, isNameForMoment: -3, holdsStrayTime: -3, isNoCode: -4 }),
  ...evidence('text', { lacksDay: -5, lacksIdentifier: -3, isNameInPlace: 1, isDictated: 3, cutsDictation: -1 }),
  ...evidence('number', { isRequired: 3, isOptional: 1, opens: 5, chance: 1, hasWantedUnit: 2, isWholeList: 2 }),
  ...evidence('number', { cueBefore: 1, cueAfter: 1, cuesAnother: -1, side: 1, isOrdinal: -2, isPronoun: -1 }),
  ...evidence('number', { hasOtherUnit: -2, hasStrayUnit: -1, isInMoment: -2, isEmbedded: -2, isBesideName: -1 }),
  ...evidence('number', { isOutOfRange: -2 }),
  ...evidence('enum', { isRequired: 1, isOptional: -1, opens: 2, isSaid: 3, partlySaid: 1, isGlossed: 2, cue: 0.5 }),
  ...evidence('enum', { similarity: 1, isOnlyRelated: -1, isNegated: -6, isOutdone: -2, isInName: -1 }),
  ...evidence('boolean', { isRequired: 2, isOptional: -1, named: 3, isGlossed: 1, similarity: 1 }),
  ...evidence('boolean', { isOnlyRelated: -1, isInName: -1, contradictsWords: -5 }),
  ...evidence('code', { isOffered: 4, isAskedFor: 3, side: 1.5, opens: 3, cueBefore: 1 }),
  ...evidence('slot', { isRepeated: -1 }),
  ...evidence('pair', { sharesWords: -8, sharesNumber: -6, sharesAsSaid: -1, sharesOption: -2, reversesValues: -0.5 }),
  ...evidence('pair', { endsBeforeStart: -5 }),
  ...evidence('tool', { isOffered: -2, summary: 1, detail: 1, preferred: 1, passedOver: 1, opens: 1 }),
  ...evidence('tool', { leavesMoment: -0.3, leavesNumber: -0.3, lacksAndLeaves: -0.3, unexplainedShare: -0.5 }),
  ...evidence('vote', { trial: 1.5, names: 2, chance: 1 }),
  ...evidence('repeat', { isOffered: -2, goesOn: 2, isListed: 2 }),
};
