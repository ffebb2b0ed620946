import type { Pricing } from "./schema";

export interface SimulatedModel {
  id: string;
  /** Made up, like everything else about these models. */
  price: Pricing;
  firstTokenMs: number;
  tokenMs: number;
  errorRate: number;
}

export const SIMULATED_MODELS: readonly SimulatedModel[] = [
  { id: "simulated-large", price: { input: 2.5, output: 10 }, firstTokenMs: 160, tokenMs: 3, errorRate: 0 },
  { id: "simulated-small", price: { input: 0.8, output: 3.2 }, firstTokenMs: 90, tokenMs: 2, errorRate: 0 },
  { id: "simulated-tiny", price: { input: 0.1, output: 0.4 }, firstTokenMs: 40, tokenMs: 1, errorRate: 0 },
  { id: "simulated-flaky", price: { input: 0.5, output: 2 }, firstTokenMs: 120, tokenMs: 2, errorRate: 0.2 },
];
