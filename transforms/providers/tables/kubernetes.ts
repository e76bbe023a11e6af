import type { Advice } from "../../../src/edit/index.ts";
import {
  blockToAttribute,
  bodyOf,
  custom,
  drop,
  expression,
  gone,
  keepDefault,
  literal,
  move,
  type Place,
  type Rule,
  type Table,
  truthOf,
} from "../operations/index.ts";

const POD_SPECS = [
  "kubernetes_pod.spec",
  "kubernetes_{daemonset,deployment,job,replication_controller,stateful_set}.spec.template.spec",
  "kubernetes_cron_job.spec.job_template.spec.template.spec",
];

/** What a replication controller's template had beside `spec`, which now holds it all. */
const POD_SETTINGS = `active_deadline_seconds automount_service_account_token dns_policy enable_service_links host_ipc
  host_network host_pid hostname node_name node_selector priority_class_name restart_policy service_account_name
  share_process_namespace subdomain termination_grace_period_seconds affinity container dns_config host_aliases
  image_pull_secrets init_container readiness_gate security_context toleration volume`;

const INGRESS = "self.status[0].load_balancer[0].ingress";

export const USUAL_FILE = "~/.kube/config";
export const CHECK_THE_CLUSTER: Advice = {
  message: `config_path = "${USUAL_FILE}" is now written out, because from major 2 on the provider has no default for it and ignores KUBECONFIG.`,
  remedy:
    "Check that this file names the right cluster. If KUBECONFIG chose it, remove config_path and set KUBE_CONFIG_PATH.",
};

const toVersion2 = (): Rule[] => [
  ...configFile("provider"),
  ...POD_SETTINGS.split(/\s+/).map((name) =>
    move(`kubernetes_replication_controller.spec.template.${name}`, `spec.template.spec.${name}`),
  ),
  custom("kubernetes_replication_controller.spec.template.metadata", { shows: "required", write: labelPods }),
  ...POD_SPECS.flatMap((spec) => [
    keepDefault(`${spec}.automount_service_account_token`, false),
    blockToAttribute(`${spec}.{,init_}container.resources.{limits,requests}`, "object"),
    drop(`${spec}.volume.downward_api.items.resource_field_ref.quantity`),
    drop(`${spec}.volume.projected.sources.downward_api.items.resource_field_ref.quantity`),
  ]),
  keepDefault("kubernetes_job.spec.backoff_limit", 0),
  keepDefault("kubernetes_cron_job.spec.job_template.spec.backoff_limit", 0),
  keepDefault("kubernetes_job.wait_for_completion", false),
  keepDefault("kubernetes_service_account.automount_service_account_token", false),
  keepDefault("kubernetes_{daemonset,stateful_set}.wait_for_rollout", false),
  drop("kubernetes_{ingress,service}.load_balancer_ingress", { read: INGRESS }),
  drop("data.kubernetes_{ingress,service}.load_balancer_ingress", { read: INGRESS }),
];

const toVersion3 = (): Rule[] => [
  gone(
    "kubernetes_pod_security_policy{,_v1beta1}",
    "Kubernetes 1.25 dropped these policies. Label the namespaces for Pod Security Admission, and use `state rm` on this one.",
  ),
];

export const kubernetes: Table = {
  guide: (major) =>
    `https://registry.terraform.io/providers/hashicorp/kubernetes/latest/docs/guides/v${major}-upgrade-guide`,
  defaultBlock: { since: 2, body: () => bodyOf({ config_path: literal(USUAL_FILE) }), review: CHECK_THE_CLUSTER },
  majors: { 2: toVersion2, 3: toVersion3 },
};

/** Major 1 read ~/.kube/config unless it was told not to, and later ones read only a file that they are given. */
export function configFile(at: string): Rule[] {
  return [
    custom(`${at}.config_path`, { shows: "nothing", write: nameConfigFile }),
    drop(`${at}.load_config_file`, { ifOneOf: [false], otherwise: "Remove it, and name the file in config_path." }),
  ];
}

function nameConfigFile(place: Place): void {
  const { body } = place;
  const isLoaded = body.value("load_config_file") ?? expression("true");
  const path = body.value("config_path");
  body.take("load_config_file");
  if (truthOf(isLoaded) === false) return void body.take("config_path");
  // Whoever names the cluster and how to sign in needs no file, and may have none.
  if (!path && body.has("host") && ["token", "exec", "client_key", "password"].some((name) => body.has(name))) return;
  if (!path && !place.lacks("config_path")) return;
  if (!path || !truthOf(isLoaded))
    body.set("config_path", expression("value ? path : null", { value: isLoaded, path: path ?? literal(USUAL_FILE) }));
  if (!path) place.review(undefined, CHECK_THE_CLUSTER);
}

/** Pods with no labels of their own got the selector's. */
function labelPods(place: Place): void {
  const labels = place.top.bodiesAt(["spec"])[0]?.value("selector");
  if (labels && place.lacks("metadata")) for (const body of place.body.open(["metadata"])) body.set("labels", labels);
}
