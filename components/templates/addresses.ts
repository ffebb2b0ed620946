export const TEMPLATES_HREF = "/prompts/templates";
export const templateHref = (id: string) => `${TEMPLATES_HREF}/${id}`;
