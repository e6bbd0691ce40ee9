import { CHANNELS } from './channels.js';
import { hash, showsBanner } from './seed.js';

const byId = (id) => document.getElementById(id);
let current;
/** For the task's oracle. */
window.sent = [];

function open(channel) {
  current = channel;
  for (const button of byId('channels').children)
    button.setAttribute('aria-current', String(button.textContent === channel.name));
  byId('title').textContent = channel.name;
  byId('topic').textContent = channel.topic;
  byId('message').placeholder = `Write to ${channel.name}`;
  byId('status').textContent = '';
  byId('history').replaceChildren(...channel.posts.map(render));
  byId('history').lastElementChild?.scrollIntoView({ block: 'nearest' });
}

function render({ author, when, text }) {
  const post = byId('post').content.cloneNode(true);
  const avatar = post.querySelector('.avatar');
  avatar.dataset.initial = author[0];
  avatar.style.setProperty('--hue', hash(author.length * 256 + author.charCodeAt(0)) % 360);
  post.querySelector('strong').textContent = author;
  post.querySelector('time').textContent = when;
  post.querySelector('p').textContent = text;
  return post;
}

for (const channel of CHANNELS) {
  const button = document.createElement('button');
  button.textContent = channel.name;
  button.addEventListener('click', () => open(channel));
  byId('channels').append(button);
}

byId('composer').addEventListener('submit', (event) => {
  event.preventDefault();
  const text = byId('message').value.trim();
  if (!text) return;
  current.posts.push({ author: 'Guest', when: 'Just now', text });
  window.sent.push({ channel: current.name, text });
  byId('message').value = '';
  open(current);
  byId('status').textContent = 'Message sent';
});

byId('accept').addEventListener('click', () => (byId('banner').hidden = true));
byId('banner').hidden = !showsBanner(Number(new URLSearchParams(location.search).get('seed')));
open(CHANNELS[0]);
