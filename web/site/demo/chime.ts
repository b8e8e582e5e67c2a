const NOTES_HZ = [880, 1109, 1319];
const NOTE_SECONDS = 0.22;
const RING_SECONDS = 0.9;

/** Three rising notes. Browsers keep silent on a page that the visitor has not touched. */
export function chime(): void {
  if (navigator.userActivation?.hasBeenActive === false) return;
  const audio = new AudioContext();
  for (const [index, frequency] of NOTES_HZ.entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + RING_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + RING_SECONDS);
    if (index === NOTES_HZ.length - 1) tone.onended = () => audio.close();
  }
}
