import { ApiError } from "@/lib/http/api-error";

const notFound = () => new ApiError("not_found", "No such route").toResponse();

export { notFound as DELETE, notFound as GET, notFound as PATCH, notFound as POST, notFound as PUT };
