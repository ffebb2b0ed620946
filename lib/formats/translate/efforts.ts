/** The levels that `reasoning_effort` and `output_config.effort` share. */
export const EFFORTS = ["low", "medium", "high", "xhigh", "max"] as const;
