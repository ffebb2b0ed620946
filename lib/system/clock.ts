/** Whatever needs the time of day is given one of these, so that a test can move it. */
export interface Clock {
  now(): Date;
}

export const msAfter = (moment: Date, ms: number): Date => new Date(moment.getTime() + ms);
