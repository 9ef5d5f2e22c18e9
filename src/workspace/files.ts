import { FileChange } from './change';

export interface ResolvedPath {
  /** From the server root, with links resolved. */
  path: string;
  /** On the server's machine. */
  absolute: string;
  kind: 'file' | 'folder' | 'missing';
  /** Whether it configures Sidecell, so that a write always needs the user. */
  protected: boolean;
}

/** Files under the server root. Every method throws a `Refusal` for a path that tools may not touch. */
export interface Files {
  /** Resolves a path as the model gave it, relative to the notebook's folder. */
  resolve(path: string): Promise<ResolvedPath>;
  /** Applies the change, or refuses if the file no longer holds `before`. */
  write(change: FileChange): Promise<void>;
}
