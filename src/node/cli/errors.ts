export const Exit = { success: 0, shaderFault: 1, wrongCall: 2, internalError: 70 } as const;

export { ProjectError as UsageError } from "../project/errors.ts";
