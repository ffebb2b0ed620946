import { z } from "zod";
import { ConfirmationRequired, CurrentSession, PasswordChange, SignIn, SignUp } from "@/lib/auth/schema";
import { InvitationPreview, InvitationToken, Membership, Named, SignedUp } from "@/lib/organizations/schema";
import type { Operation } from "./operation";

/** The routes that name no organization. */
export const ACCOUNT_OPERATIONS: Operation[] = [
  {
    route: "POST /api/auth/sign-up",
    id: "signUp",
    summary: "Sign up with the set-up token or an invitation's",
    access: "anyone",
    body: SignUp,
    replies: { 201: SignedUp, 202: ConfirmationRequired },
  },
  {
    route: "POST /api/auth/sign-in",
    id: "signIn",
    summary: "Sign in, which sets the cookie",
    access: "anyone",
    body: SignIn,
    replies: { 200: CurrentSession },
  },
  {
    route: "POST /api/auth/sign-out",
    id: "signOut",
    summary: "End this session",
    access: "anyone",
    replies: { 200: CurrentSession },
  },
  {
    route: "GET /api/auth/session",
    id: "getSession",
    summary: "Who is signed in",
    access: "anyone",
    replies: { 200: CurrentSession },
  },
  {
    route: "POST /api/auth/password",
    id: "changePassword",
    summary: "Change the password and end every other session",
    access: "signed_in",
    body: PasswordChange,
    replies: { 200: CurrentSession },
  },
  {
    route: "GET /api/organizations",
    id: "listOrganizations",
    summary: "The caller's organizations",
    access: "signed_in",
    replies: { 200: z.array(Membership) },
  },
  {
    route: "POST /api/organizations",
    id: "createOrganization",
    summary: "Create an organization. Only an Owner can",
    access: "signed_in",
    body: Named,
    replies: { 201: Membership },
  },
  {
    route: "POST /api/invitations/preview",
    id: "previewInvitation",
    summary: "What an invitation is for",
    access: "anyone",
    body: InvitationToken,
    replies: { 200: InvitationPreview },
  },
  {
    route: "POST /api/invitations/accept",
    id: "acceptInvitation",
    summary: "Join with an account that exists",
    access: "signed_in",
    body: InvitationToken,
    replies: { 200: Membership },
  },
  {
    route: "GET /api/openapi.json",
    id: "getOpenApi",
    summary: "This document",
    access: "anyone",
    replies: { 200: z.looseObject({ openapi: z.string() }) },
  },
];
