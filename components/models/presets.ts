import type { ProviderKind } from "@/lib/catalog/schema";

interface Preset {
  name: string;
  kind: ProviderKind;
  base_url: string;
  needsKey: boolean;
  /** In the list of presets, where the name will not do. */
  label?: string;
}

export const PRESETS: readonly [Preset, ...Preset[]] = [
  { name: "OpenAI", kind: "openai", base_url: "https://api.openai.com/v1", needsKey: true },
  { name: "Anthropic", kind: "anthropic", base_url: "https://api.anthropic.com/v1", needsKey: true },
  { name: "OpenRouter", kind: "openai", base_url: "https://openrouter.ai/api/v1", needsKey: true },
  { name: "Ollama", kind: "openai", base_url: "http://127.0.0.1:11434/v1", needsKey: false },
  { name: "", label: "Any OpenAI-compatible server", kind: "openai", base_url: "", needsKey: false },
  { name: "", label: "Any Anthropic-compatible server", kind: "anthropic", base_url: "", needsKey: false },
  {
    name: "Simulated models",
    label: "Simulated models (no account needed)",
    kind: "simulated",
    base_url: "",
    needsKey: false,
  },
];
