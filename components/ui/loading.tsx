export function Loading() {
  return (
    <div
      role="status"
      aria-label="Loading"
      className="flex animate-pulse flex-col gap-4 p-4 *:h-4 *:rounded-sm *:bg-selected"
    >
      <div className="w-1/3" />
      <div />
      <div className="w-2/3" />
    </div>
  );
}
