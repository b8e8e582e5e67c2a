export const formStrings = {
  formFilled: 'I filled in the form. Check it, then send it.',
  formWillSend: 'Fills in the form and sends it.',
  formAlsoSends: 'It already holds:',
  formSent: 'I sent the form.',
  formNotSent: 'The form was filled in, but not sent.',
  formLacks: 'The form no longer takes:',
  linkOpened: 'Opened:',
};

export type FormStrings = typeof formStrings;
