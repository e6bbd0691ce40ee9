/** The demo's defect: nothing checks what lies at a button's centre, so whatever covers it takes the click. */
export const DEMO_AGENT_ARGS = ['--without', 'target-grounding-error'];
