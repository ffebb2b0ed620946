export function Logo() {
  return (
    <span className="flex items-center gap-2 text-base font-semibold tracking-tight">
      <svg aria-hidden viewBox="0 0 24 24" className="size-5.5">
        <rect width="24" height="24" rx="6" fill="#4148d6" />
        <path
          d="M5 12h3c4 0 3-4.5 7-4.5h4M8 12c4 0 3 4.5 7 4.5h4"
          fill="none"
          stroke="#fff"
          strokeWidth="2"
          strokeLinecap="round"
        />
      </svg>
      Splitlane
    </span>
  );
}
