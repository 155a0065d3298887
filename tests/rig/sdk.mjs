// Imports from the packages that are installed for the tests, in $NODE_MODULES.
export const installed = (path) => import(`${process.env.NODE_MODULES}/${path}`);
export const sdk = (path) => installed(`@modelcontextprotocol/sdk/dist/esm/${path}.js`);
