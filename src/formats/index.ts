export type { SettingChange } from './fix/draft.js';
export { type Fix, fixFiles } from './fix/fix-files.js';
export {
  checkFiles,
  checkSubjects,
  type FileReport,
  type FilesResult,
} from './read/check-inputs.js';
export type { Subject } from './read/combine.js';
export type { HclParser } from './read/dataproc/terraform.js';
export type { InputFile } from './read/file-text.js';
export { type Inputs, type ReadOptions, readInputs } from './read/inputs.js';
export type { RequestReport } from './read/partial-report.js';
