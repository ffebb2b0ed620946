import type { Random } from "./random";
import type { Scenario } from "./scenarios";
import { Tally, type UnitTotals } from "./tally";

export const USERS = 3000;
const MEAN_COST_USD = 0.002;
const MEAN_ERROR_RATE = 0.01;
/** Users differ from each other, in prompt length and in how often they fail, which makes their calls alike. */
const SPREAD_BETWEEN_USERS = 0.8;
const SPREAD_BETWEEN_CALLS = 0.6;

interface User extends UnitTotals {
  tally: Tally;
  level: number;
  /** The activity of this user and of all before it. */
  cumulativeActivity: number;
}

/** A fixed population whose members keep coming back, a few of them far more often than the rest. */
export class Traffic {
  readonly control = new Tally();
  readonly challenger = new Tally();
  readonly #users: User[] = [];
  #totalActivity = 0;

  constructor(
    private readonly scenario: Scenario,
    private readonly random: Random,
  ) {
    while (this.#users.length < USERS) {
      const isChallenger = random.uniform() < scenario.challengerShare;
      this.#totalActivity += random.pareto(scenario.tail);
      this.#users.push({
        y: 0,
        m: 0,
        tally: isChallenger ? this.challenger : this.control,
        level: random.logNormal(SPREAD_BETWEEN_USERS) * (isChallenger ? scenario.effect : 1),
        cumulativeActivity: this.#totalActivity,
      });
    }
  }

  send(calls: number): void {
    for (let call = 0; call < calls; call++) {
      const user = this.#nextCaller();
      user.tally.add(user, this.#valueFor(user));
    }
  }

  #valueFor({ level }: User): number {
    if (this.scenario.metric === "cost")
      return MEAN_COST_USD * level * this.random.logNormal(SPREAD_BETWEEN_CALLS);
    return this.random.uniform() < MEAN_ERROR_RATE * level ? 1 : 0;
  }

  #nextCaller(): User {
    const position = this.random.uniform() * this.#totalActivity;
    let low = 0;
    let high = USERS - 1;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#user(middle).cumulativeActivity < position) low = middle + 1;
      else high = middle;
    }
    return this.#user(low);
  }

  #user(index: number): User {
    const user = this.#users[index];
    if (!user) throw new RangeError(`There is no user ${index}`);
    return user;
  }
}
