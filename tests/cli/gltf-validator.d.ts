// The part of the validator that validate.js uses. The package has no types of its own.
declare module "gltf-validator" {
  interface Issue {
    code: string;
    message: string;
    pointer?: string;
    severity: number;
  }
  export function validateBytes(
    data: Uint8Array,
    options: { maxIssues: number },
  ): Promise<{ issues: { messages: Issue[] } }>;
}
