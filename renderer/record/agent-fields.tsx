import type { ReactNode } from 'react';
import { Field } from '../parts/field.tsx';
import { PathInput } from '../parts/path-chooser.tsx';
import { TextField } from './form-parts.tsx';

type Name = 'command' | 'folder' | 'upstream';

interface Props {
  values: Record<Name, string>;
  /** What an empty field stands for. */
  usual: Partial<Record<Name, string>>;
  problems: Partial<Record<Name, string>>;
  callsModel: boolean;
  onChange: (change: Partial<Record<Name, string>>) => void;
}

export function AgentFields({ values, usual, problems, callsModel, onChange }: Props): ReactNode {
  return (
    <>
      <TextField
        label="Agent's command"
        hint="Quoted as in a shell, and run with none. `{instruction}`, `{cdp}` and `{model}` are replaced."
        placeholder={usual.command || 'python agent.py'}
        value={values.command}
        problem={problems.command}
        onChange={(command) => onChange({ command })}
      />
      <Field label="Agent's folder" problem={problems.folder}>
        {(control) => (
          <PathInput
            {...{ control, value: values.folder, placeholder: usual.folder, usual: usual.folder }}
            title="The folder that the agent starts in"
            kind="folder"
            onChange={(folder) => onChange({ folder })}
          />
        )}
      </Field>
      {callsModel && (
        <TextField
          label="Model's address"
          hint="Optional. Without it, OPENAI_BASE_URL and the like apply, from the environment or the folder's .env."
          placeholder={usual.upstream}
          value={values.upstream}
          problem={problems.upstream}
          onChange={(upstream) => onChange({ upstream })}
        />
      )}
    </>
  );
}
