import './no-eval.ts';
import './theme.css';
import { createRoot } from 'react-dom/client';
import { messageOf } from '../core/errors.ts';
import { App } from './app.tsx';
import { httpSource } from './data/http-source.ts';
import { applyTheme } from './data/theme.ts';
import { openWorkspace, WorkspaceContext } from './data/workspace.ts';
import { Blank } from './parts/notice.tsx';

applyTheme();
const root = createRoot(document.getElementById('root') as HTMLElement);

openWorkspace(httpSource()).then(
  (workspace) =>
    root.render(
      <WorkspaceContext value={workspace}>
        <App />
      </WorkspaceContext>,
    ),
  (error: unknown) => root.render(<Blank title="The lab cannot be opened">{messageOf(error)}</Blank>),
);
