/** Builds a WHERE clause whose values travel as parameters, never as text. */
export class Conditions {
  readonly values: unknown[] = [];
  private readonly clauses: string[] = [];

  /** The placeholder for a value. */
  param(value: unknown): string {
    return `$${this.values.push(value)}`;
  }

  /** Adds a clause in which each `?` stands for `value`. An undefined value adds nothing. */
  and(clause: string, value: unknown): this {
    if (value === undefined) return this;
    const placeholder = this.param(value);
    this.clauses.push(clause.replaceAll("?", () => placeholder));
    return this;
  }

  toString(): string {
    return this.clauses.join(" AND ");
  }
}
