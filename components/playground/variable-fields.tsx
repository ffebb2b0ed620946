import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

interface Props {
  names: string[];
  /** Kept outside the form, which would read a name with a dot as a path. */
  values: ReadonlyMap<string, string>;
  onChange: (values: ReadonlyMap<string, string>) => void;
}

export function VariableFields({ names, values, onChange }: Props) {
  if (names.length === 0) return null;
  return (
    <fieldset className="min-w-0 rounded-lg border px-3 pt-1 pb-3">
      <legend className="px-1 font-medium">Prompt variables</legend>
      <p className="mb-3 text-xs text-muted">A call that lacks one is refused, or kept out of the test.</p>
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-3">
        {names.map((name) => (
          <Field key={name} label={name}>
            <Input
              value={values.get(name) ?? ""}
              onChange={(event) => onChange(new Map(values).set(name, event.target.value))}
            />
          </Field>
        ))}
      </div>
    </fieldset>
  );
}
