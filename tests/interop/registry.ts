/** The user's variables that lead to the npm registry, for a program that downloads from it. */
export const NETWORK = Object.fromEntries(
  Object.entries(Deno.env.toObject())
    .filter(([name]) =>
      /^(npm_config_registry|deno_tls_ca_store|\w+_cert\w*|\w+_proxy)$/i.test(name)
    ),
);
