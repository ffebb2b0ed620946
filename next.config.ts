import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  // `npm run check` runs tsc; running it again here would double the wait on a first start.
  typescript: { ignoreBuildErrors: true },
};

export default config;
