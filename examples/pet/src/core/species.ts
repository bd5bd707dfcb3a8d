export type Species = "egg" | "mochi" | "sprout" | "puddle" | "ember" | "moss" | "comet" | "bloom";

interface Traits {
  emoji: string;
  /** Added to every blow in a battle. */
  power: number;
  /** After `growth` turns of good care it evolves: into `strong` if it has `strength`, else into `gentle`. */
  evolution?: { growth: number; strength: number; strong: Species; gentle: Species };
  /** What it becomes with a friend. */
  fusion?: Species;
}

const ADULTHOOD = { growth: 150, strength: 5, strong: "ember", gentle: "moss" } as const;

export const SPECIES: Record<Species, Traits> = {
  egg: { emoji: "🥚", power: 0 },
  mochi: {
    emoji: "🍡",
    power: 0,
    evolution: { growth: 12, strength: 2, strong: "sprout", gentle: "puddle" },
  },
  sprout: { emoji: "🌱", power: 1, evolution: ADULTHOOD },
  puddle: { emoji: "💧", power: 1, evolution: ADULTHOOD },
  ember: { emoji: "🔥", power: 2, fusion: "comet" },
  moss: { emoji: "🌿", power: 2, fusion: "bloom" },
  comet: { emoji: "🌠", power: 4 },
  bloom: { emoji: "🌸", power: 4 },
};

export const RIVALS = ["bat", "crab"] as const;
export type Rival = (typeof RIVALS)[number];
