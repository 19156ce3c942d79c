export const root: string;
export const command: string;
export function install(folder?: string): void;
export function build(): void;
