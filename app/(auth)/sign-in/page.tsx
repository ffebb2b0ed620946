import { SignIn } from "@/components/auth/sign-in";

export const metadata = { title: "Sign in" };

export default function SignInPage() {
  return <SignIn />;
}
