import type { Box, Point } from '../../../../core/ui.ts';

export const APP = 'org.example.notes';
export const SCREEN = { x: 0, y: 0, width: 390, height: 844 };

export interface View {
  type: string;
  label: string;
  box: Box;
  name?: string;
  value?: string;
  placeholderValue?: string;
  tap?: () => void;
  children?: View[];
}

const row = (y: number, x = 20, width = 350) => ({ x, y, width, height: 44 });

/** The state of a pretend iPhone: a home screen, and a notes app that forgets its notes when it quits. */
export class StandInPhone {
  front = false;
  draft = '';
  focused = false;
  notes: string[] = [];
  asking = false;
  swipes = 0;

  quit() {
    Object.assign(this, new StandInPhone());
  }

  screen(): View {
    if (!this.front) {
      const icon = { type: 'Icon', label: 'Notes', box: row(100, 20, 60), tap: () => (this.front = true) };
      return { type: 'Application', label: ' ', box: SCREEN, children: [icon] };
    }
    const field = { type: 'TextField', label: '', name: 'draft', placeholderValue: 'New note', box: row(100) };
    const notes = this.notes.map((note, index) => ({
      type: 'Cell',
      label: '',
      box: row(300 + index * 44),
      children: [
        { type: 'StaticText', label: note, box: row(300 + index * 44, 20, 200) },
        {
          type: 'Button',
          label: 'Remove',
          box: row(300 + index * 44, 300, 70),
          tap: () => this.notes.splice(index, 1),
        },
      ],
    }));
    const buttons = [
      { type: 'Button', label: 'Cancel', box: row(500, 60, 130), tap: () => (this.asking = false) },
      { type: 'Button', label: 'Add it', box: row(500, 200, 130), tap: () => this.add() },
    ];
    const alert = {
      type: 'Alert',
      label: 'Add this note?',
      box: { x: 60, y: 400, width: 270, height: 144 },
      children: buttons,
    };
    const children = [
      { ...field, value: this.draft || field.placeholderValue, tap: () => (this.focused = true) },
      { type: 'Button', label: 'Save', box: row(160), tap: () => (this.asking = true) },
      { type: 'StaticText', label: `${this.notes.length} saved, ${this.swipes} swiped`, box: row(220) },
      { type: 'Table', label: '', box: { x: 0, y: 300, width: 390, height: 500 }, children: notes },
      ...(this.asking ? [alert] : []),
    ];
    return { type: 'Application', label: 'Notes', box: SCREEN, children };
  }

  views(root = this.screen()): View[] {
    return [root, ...(root.children ?? []).flatMap((child) => this.views(child))];
  }

  touch(from: Point, to = from) {
    if (Math.hypot(from.x - to.x, from.y - to.y) > 10) return void this.swipes++;
    const under = ({ box }: View) =>
      from.x >= box.x && from.x < box.x + box.width && from.y >= box.y && from.y < box.y + box.height;
    const reachable = this.views(this.views().find(({ type }) => type === 'Alert'));
    reachable.findLast((view) => view.tap && under(view))?.tap?.();
  }

  type(text: string) {
    for (const character of text) {
      if (character === '\n') this.add();
      else this.draft = character === '\b' ? this.draft.slice(0, -1) : this.draft + character;
    }
  }

  private add() {
    this.notes.push(this.draft);
    [this.draft, this.asking] = ['', false];
  }
}
