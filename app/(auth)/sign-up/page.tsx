import { SignUp } from "@/components/auth/sign-up";

export const metadata = { title: "Set up" };

export default function SignUpPage() {
  return <SignUp />;
}
