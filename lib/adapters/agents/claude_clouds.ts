/** Claude Code through a cloud. Its SDK signs each request itself, so the cloud's login has to be inside the sandbox. */
import { type Env, pathsNamed } from "../../core/trust/variables.ts";

export interface CloudNeeds {
  /** NAME or PREFIX_*. */
  variables: string[];
  files: string[];
  hosts: string[];
}

interface Cloud {
  variables: string[];
  /** In the home folder. */
  files: string[];
  hosts(env: Env): string[];
}

const AWS: Cloud = {
  variables: ["AWS_*"],
  files: [".aws"],
  hosts(env) {
    const region = env.AWS_REGION || env.AWS_DEFAULT_REGION;
    const regions = [region || "us-east-1", env.ANTHROPIC_SMALL_FAST_MODEL_AWS_REGION].filter(Boolean);
    const services = ["bedrock", "bedrock-runtime", "sts", "oidc", "portal.sso"];
    return [
      "sts.amazonaws.com",
      ...regions.flatMap((region) => [
        ...services.map((service) => `${service}.${region}.amazonaws.com`),
        ...["bedrock-mantle", "aws-external-anthropic"].map((service) => `${service}.${region}.api.aws`),
      ]),
    ];
  },
};

const GOOGLE: Cloud = {
  variables: ["GOOGLE_*", "GCLOUD_PROJECT", "CLOUD_ML_REGION", "VERTEX_REGION_*"],
  files: [".config/gcloud/application_default_credentials.json"],
  hosts(env) {
    const others = Object.keys(env).filter((name) => name.startsWith("VERTEX_REGION_")).map((name) => env[name]);
    const regional = [env.CLOUD_ML_REGION || "us-east5", ...others].filter((region) => region && region !== "global")
      .map((region) => region!.includes("-") ? `${region}-aiplatform` : `aiplatform.${region}.rep`);
    return ["aiplatform", "oauth2", "sts", "iamcredentials", ...regional].map((name) => `${name}.googleapis.com`);
  },
};

const AZURE: Cloud = {
  variables: ["AZURE_*"],
  files: [".azure"],
  hosts: ({ ANTHROPIC_FOUNDRY_RESOURCE: resource }) => [
    "login.microsoftonline.com",
    ...resource ? [`${resource}.services.ai.azure.com`] : [],
  ],
};

/** By the variable that switches a cloud on. */
const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: AWS,
  CLAUDE_CODE_USE_MANTLE: AWS,
  CLAUDE_CODE_USE_ANTHROPIC_AWS: AWS,
  CLAUDE_CODE_USE_VERTEX: GOOGLE,
  CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD: GOOGLE,
  CLAUDE_CODE_USE_FOUNDRY: AZURE,
};

// deno-fmt-ignore
const FILE_VARIABLES = [
  "GOOGLE_APPLICATION_CREDENTIALS", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE",
  "AZURE_FEDERATED_TOKEN_FILE",
];
const OWN_ENDPOINT = /^(ANTHROPIC_\w+_BASE_URL|AWS_ENDPOINT_URL_\w+)$/;

/** What the cloud that these variables switch on needs, if they switch one on. */
export function cloudNeeds(env: Env, home: string): CloudNeeds | undefined {
  const isOn = (name: string): boolean => /^(1|true|yes|on)$/i.test(env[name] ?? "");
  const clouds = Object.entries(CLOUDS).filter(([name]) => isOn(name)).map(([, cloud]) => cloud);
  if (clouds.length === 0) return undefined;
  const variables = clouds.flatMap(({ variables }) => variables);
  const isOurs = (name: string): boolean => variables.includes(name.replace(/_.*/, "_*"));
  return {
    variables,
    files: [
      ...clouds.flatMap(({ files }) => files.map((path) => `${home}/${path}`)),
      ...pathsNamed(env, FILE_VARIABLES.filter(isOurs)),
    ],
    hosts: [
      ...clouds.flatMap(({ hosts }) => hosts(env)),
      ...Object.keys(env).filter((name) => OWN_ENDPOINT.test(name)).map((name) => env[name]!),
    ],
  };
}
