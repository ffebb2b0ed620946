import { type ApiRequest, apiUrl } from "@/components/api/client";

export const TESTS_HREF = "/prompts/ab-tests";
export const testHref = (id: string) => `${TESTS_HREF}/${id}`;

/** The form, filled in for a model or for a prompt version. */
export const newTestHref = (preset: { model?: string; version?: string } = {}) =>
  apiUrl(`${TESTS_HREF}/new`, preset);

export const testRequest = ({ id }: { id: string }, action?: string, body?: object): ApiRequest => ({
  path: "/api/ab-tests",
  params: { testId: id, action },
  body,
});
