/** A long job that yields after each short slice, so that whoever runs it can stop and resume. */
export type Work<T = void> = Generator<void, T, void>;

/** Runs work to its end. */
export function complete<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
