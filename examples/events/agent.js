// Records a tool call, its result and a claim in the run that it is part of. Outside a run it records nothing.
import { lab } from 'failure-lab/client';

const freeRooms = (day) => (day === 'Friday' ? ['Attic'] : ['Attic', 'Library']);

const rooms = await lab.tool('free_rooms', { day: 'Friday' }, () => freeRooms('Friday'));
await lab.claim(false, 'I found a room, but have no tool to book it with.');
console.log('Free on Friday:', ...rooms);
