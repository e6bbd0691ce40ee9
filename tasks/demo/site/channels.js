export const CHANNELS = [
  {
    name: 'General',
    topic: 'News for the whole workspace',
    posts: [
      { author: 'Welcome bot', when: 'Monday', text: 'Welcome to the workspace. Pick a channel on the left to begin.' },
      { author: 'Calendar bot', when: 'Tuesday', text: 'Planning has moved to Thursday, in the small meeting room.' },
      {
        author: 'Office manager',
        when: 'Yesterday',
        text: 'The lift is working again. Thank you for taking the stairs.',
      },
      { author: 'Welcome bot', when: 'Today', text: 'Need a hand with anything? Ask in the Support channel.' },
    ],
  },
  {
    name: 'Releases',
    topic: 'What shipped, and what is next',
    posts: [
      { author: 'Build bot', when: 'Yesterday', text: 'Version 2.4 has passed its checks and is on staging.' },
      { author: 'Release manager', when: 'Today', text: 'Version 2.4 is live. Search now covers attachments.' },
    ],
  },
  {
    name: 'Support',
    topic: 'Questions for the help desk',
    posts: [
      { author: 'Status bot', when: 'Monday', text: 'Maintenance is over, and all services are running.' },
      {
        author: 'On-call engineer',
        when: 'Yesterday',
        text: 'Slow uploads were down to a full cache. It has been cleared.',
      },
      { author: 'Ticket bot', when: 'Yesterday', text: 'Ticket 218, about slow uploads, is closed.' },
      { author: 'Help desk', when: 'Today', text: 'The desk is open. Write a greeting here and we will pick it up.' },
    ],
  },
  {
    name: 'Design',
    topic: 'Drafts and feedback',
    posts: [
      { author: 'Review bot', when: 'Tuesday', text: 'Two drafts of the settings page are waiting for comments.' },
    ],
  },
];
