// Finding and filling the markup that the templates write.

import { word } from "./words.js";

const NOTICE_MS = 6000;

/**
 * @template {Element} T
 * @param {ParentNode} root @param {string} selector @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The template has no ${selector}.`);
  return found;
}

/** @param {ParentNode} root @param {string} selector */
export function findAll(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/** @param {ParentNode} root @param {string} name */
export function part(root, name) {
  return find(root, `[data-part="${name}"]`, HTMLElement);
}

/** @param {ParentNode} root @param {string} name */
export function input(root, name) {
  return find(root, `input[name="${name}"]`, HTMLInputElement);
}

/** @param {ParentNode} root @param {string} name */
export function button(root, name) {
  return find(root, `button[name="${name}"]`, HTMLButtonElement);
}

/** @param {ParentNode} root @param {string} name */
export function select(root, name) {
  return find(root, `select[name="${name}"]`, HTMLSelectElement);
}

/** A copy of the element in a `<template>`. @param {ParentNode} root @param {string} name */
export function stamp(root, name) {
  const template = find(root, `template[data-part="${name}"]`, HTMLTemplateElement);
  return find(document.importNode(template.content, true), "*", HTMLElement);
}

/**
 * Write each text into the elements that show it. It is always text, never markup.
 * @param {ParentNode} root @param {Record<string, string>} texts
 */
export function fill(root, texts) {
  for (const [name, text] of Object.entries(texts)) {
    for (const element of root.querySelectorAll(`[data-show="${name}"], output[name="${name}"]`)) {
      if (element.textContent !== text) element.textContent = text;
    }
  }
}

/** A passing message at the foot of the screen. @param {ParentNode} root @param {string} text */
export function tell(root, text) {
  const notice = part(root, "notice");
  notice.textContent = text;
  clearTimeout(Number(notice.dataset.timer));
  if (text) notice.dataset.timer = String(setTimeout(() => tell(root, ""), NOTICE_MS));
}

/**
 * Show a number in a field, unless it is being typed.
 * @param {HTMLInputElement} field @param {string} text
 */
export function showValue(field, text) {
  field.dataset.shown = text;
  if (field.dataset.typing === undefined && field.value !== text) field.value = text;
}

/**
 * Report each number that is entered. One that is out of range is put back, with the reason.
 * @param {HTMLInputElement} field @param {(value: number) => void} accept
 */
export function onNumber(field, accept) {
  field.addEventListener("input", () => (field.dataset.typing = ""));
  field.addEventListener("blur", () => delete field.dataset.typing);
  field.addEventListener("change", () => {
    delete field.dataset.typing;
    if (field.validity.valid) return accept(field.valueAsNumber);
    tell(field.form ?? document, word("page.unchanged", { reason: field.validationMessage }));
    field.value = field.dataset.shown ?? "";
  });
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/** The index of the closest of these values. @param {number[]} values @param {number} wanted */
export function nearest(values, wanted) {
  const gaps = values.map((value) => Math.abs(value - wanted));
  return gaps.indexOf(Math.min(...gaps));
}
