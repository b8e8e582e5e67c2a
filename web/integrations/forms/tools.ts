// A `<form toolname>` or a `<nav toolname>` as a tool.
import type { JsonSchema } from '../../../core/schema/types.ts';
import type { Args, Choice } from '../../../core/types.ts';
import { asStandard } from '../../host/schema.ts';
import type { Tool } from '../../host/types.ts';
import { ariaNameOf, byText, type Field, fieldsOf, textOf, valueIn } from './controls.ts';
import { announce, fill, submitButtonOf } from './fill.ts';
import { isRequired, objectionsTo, schemaOf } from './schema.ts';
import type { FormStrings } from './strings.ts';
import { faultsIn, submit } from './submit.ts';

/** `schema` is the tool's parameters as JSON, to tell whether they have changed. */
export type Declared = { tool: Tool; schema: JsonSchema };

function headingOf(element: Element): Pick<Tool, 'name' | 'originalName' | 'title' | 'description'> {
  const originalName = element.getAttribute('toolname') ?? '';
  return {
    name: originalName.trim().replace(/[^\w.-]/g, '_'),
    originalName,
    title: element.getAttribute('tooltitle') ?? undefined,
    description: element.getAttribute('tooldescription') ?? (ariaNameOf(element) || originalName),
  };
}

function held(field: Field | undefined): Choice | undefined {
  const value = field && valueIn(field);
  return value === undefined ? undefined : { value, label: [value].flat().join(', ') };
}

export function formTool(form: HTMLFormElement, strings: FormStrings): Declared | undefined {
  const fields = fieldsOf(form);
  const sends = form.hasAttribute('toolautosubmit');
  if (fields.length === 0 && !(sends && submitButtonOf(form)?.checkVisibility())) return undefined;
  // A box that must be ticked is a consent, which the person gives when they send the form.
  const required = fields.filter((field) => isRequired(field) && (sends || field.controls[0].type !== 'checkbox'));
  const schema = schemaOf(fields, required);
  const now = (name: string): Field | undefined => fieldsOf(form).find((field) => field.name === name);

  async function fillWhole(args: Args): Promise<void> {
    const unplaced = await fill(form, args);
    const labels = fields.filter(({ name }) => unplaced.includes(name)).map(({ name, label }) => label || name);
    if (unplaced.length > 0) throw new Error(`${strings.formLacks} ${labels.join(', ')}.`);
  }

  const shared = {
    ...headingOf(form),
    parameters: asStandard(schema, (value) => {
      const issues = objectionsTo(fieldsOf(form), value as Args);
      return issues.length > 0 ? { issues } : { value };
    }),
    // What the form holds already is not asked for again.
    defaults: Object.fromEntries(required.map(({ name }) => [name, () => held(now(name))])),
  };
  const filling: Tool = {
    ...shared,
    // Nothing leaves the page until the person sends it, which is their approval.
    effect: 'read_only',
    partial: (args) => fill(form, args as Args),
    async handler(args) {
      await fillWhole(args);
      announce('toolactivated', form);
      submitButtonOf(form)?.focus();
    },
    reply: () => strings.formFilled,
  };
  const { host } = Object.assign(document.createElement('a'), { href: form.getAttribute('action') ?? '' });
  const sending: Tool = {
    ...shared,
    effect: 'state_changing',
    destination: host && host !== location.host ? host : undefined,
    preview(args) {
      const others = fieldsOf(form).flatMap((field) => {
        const value = Object.hasOwn(args, field.name) ? undefined : held(field);
        const name = field.label || field.name;
        return value ? (value.value === true ? name : `${name}: ${value.label}`) : [];
      });
      const also = others.length > 0 ? ` ${strings.formAlsoSends} ${others.join('; ')}.` : '';
      return { summary: strings.formWillSend + also, confirmLabel: textOf(submitButtonOf(form)) || undefined };
    },
    async handler(args, { signal }) {
      await fillWhole(args);
      // A framework may enable the button in a later task.
      await new Promise((resolve) => setTimeout(resolve));
      signal.throwIfAborted();
      const sent = submit(form);
      if (!sent) throw new Error(`${strings.formNotSent} ${faultsIn(form)}`.trim());
      return sent.response;
    },
    reply: (response) => (typeof response === 'string' && response) || strings.formSent,
  };
  return { tool: sends ? sending : filling, schema };
}

function linksIn(nav: Element): Map<string, HTMLAnchorElement> {
  const nameOf = (link: Element): string => ariaNameOf(link) || textOf(link);
  // A folded menu still counts. Links that do something other than lead to a page do not.
  const links = [...nav.querySelectorAll<HTMLAnchorElement>('a[href]')].filter(
    (link) =>
      /^https?:/.test(link.href) &&
      nameOf(link) &&
      !link.matches('[download],[data-method],[data-turbo-method],[aria-disabled=true],[hidden],nav [hidden] *'),
  );
  // A menu is often there twice, for narrow screens and for wide.
  const distinct = new Map(links.map((link) => [`${nameOf(link)} ${link.href}`, link]));
  return byText([...distinct.values()], nameOf, (link) => link.getAttribute('href') ?? '');
}

export function navTool(nav: Element, strings: FormStrings): Declared | undefined {
  const pages = [...linksIn(nav).keys()];
  if (pages.length === 0) return undefined;
  const page: JsonSchema = { type: 'string', enum: pages };
  const schema: JsonSchema = { type: 'object', properties: { page }, required: ['page'] };
  const tool: Tool = {
    ...headingOf(nav),
    // A lone option would be taken for granted, whatever was asked for.
    effect: pages.length > 1 ? 'read_only' : 'confirmation_required',
    parameters: schema,
    handler({ page }) {
      const link = linksIn(nav).get(page as string);
      if (!link) throw new Error(`${strings.formLacks} ${page}.`);
      announce('toolactivated', nav);
      // A click, so that a router hears of it.
      link.click();
    },
    reply: (_, { page }) => `${strings.linkOpened} ${page}`,
  };
  return { tool, schema };
}
