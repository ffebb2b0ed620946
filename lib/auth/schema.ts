import { z } from "zod";
import { User } from "@/lib/organizations/schema";
import { Email, Name } from "@/lib/values/fields";

export const CurrentSession = z.object({ user: User.nullable() });

export const ConfirmationRequired = z.object({ confirmation_required: z.literal(true) });

// bcrypt reads 72 bytes and ignores the rest.
const NewPassword = z
  .string()
  .min(8, "must have at least 8 characters")
  .refine((password) => new TextEncoder().encode(password).length <= 72, "must have at most 72 bytes");

export const SignIn = z.strictObject({
  email: Email,
  password: z.string().min(1, "must not be empty").max(1000),
});
export type SignIn = z.infer<typeof SignIn>;

export const SignUp = z.strictObject({
  email: Email,
  password: NewPassword,
  token: z.string().trim().max(500).default(""),
  organization_name: Name.optional(),
});
export type SignUp = z.infer<typeof SignUp>;

export const PasswordChange = z.strictObject({
  current_password: SignIn.shape.password,
  new_password: NewPassword,
});
export type PasswordChange = z.infer<typeof PasswordChange>;
