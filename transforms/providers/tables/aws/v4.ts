import {
  changedValue,
  custom,
  drop,
  emptyToNull,
  keepDefault,
  literal,
  type Place,
  type Rule,
  rename,
  truthOf,
} from "../../operations/index.ts";
import { droppedEndpoints, dropsWildcard, routesAsBlocks } from "./shared.ts";

const REPORTED_BY_OPSWORKS =
  "last_service_error_id,platform,private_dns,private_ip,public_dns,public_ip,registered_by,reported_agent_version,reported_os_family,reported_os_name,reported_os_version,root_device_volume_id,ssh_host_dsa_key_fingerprint,ssh_host_rsa_key_fingerprint";
const REPORTED_OF_INSTANCE_TYPE =
  "default_cores,default_threads_per_core,hypervisor,maximum_ipv6_addresses_per_interface,total_fpga_memory,total_gpu_memory,total_instance_storage,fpgas,gpus,inference_accelerators,instance_disks";

// biome-ignore format: a rule a line
export const toVersion4 = (): Rule[] => [
  ...droppedEndpoints(4),
  custom("provider.profile", { shows: "nothing", isReview: true, isOptional: true, write: noteProfile }),

  drop("data.aws_acmpca_certificate_authority.revocation_configuration"),
  changedValue("data.aws_cloudwatch_log_group.arn", '"${self.arn}:*"', dropsWildcard),
  drop("data.aws_{default_tags,globalaccelerator_accelerator}.tags"),
  drop(`data.aws_ec2_instance_type.{${REPORTED_OF_INSTANCE_TYPE}}`),

  custom("aws_batch_compute_environment.compute_resources", { shows: "nothing", isHarmless: true, write: managedOnly }),
  keepDefault("aws_cloudwatch_event_target.ecs_target.launch_type", "EC2", { when: ({ body }) => !body.has("capacity_provider_strategy") }),
  emptyToNull("aws_cloudwatch_event_target.ecs_target.launch_type"),
  drop("aws_connect_{contact_flow,hours_of_operation}.timeouts"),
  drop("aws_db_snapshot.timeouts.read"),
  drop("aws_default_subnet.outpost_arn"),
  drop("aws_default_vpc.{ipv4_ipam_pool_id,ipv4_netmask_length}"),
  drop("aws_default_vpc_dhcp_options.{netbios_name_servers,netbios_node_type}"),
  emptyToNull("aws_efs_mount_target.ip_address"),
  rename("aws_elasticache_global_replication_group.actual_engine_version", "engine_version_actual"),
  drop("aws_elasticache_{user,user_group}.arn"),
  emptyToNull("aws_elasticsearch_domain.ebs_options.volume_type"),
  keepDefault("aws_elasticsearch_domain_saml_options.saml_options.subject_key", "NameID"),
  rename("aws_fsx_ontap_storage_virtual_machine.active_directory_configuration.self_managed_active_directory_configuration.organizational_unit_distinguidshed_name", "organizational_unit_distinguished_name"),
  keepDefault("aws_iam_user_login_profile.password_reset_required", true, { isOptional: true }),
  emptyToNull("aws_{instance,spot_instance_request}.private_ip"),
  custom("aws_{lb,alb}_target_group.stickiness.type", { shows: "nothing", isHarmless: true, write: noCookiesOverTcp }),
  emptyToNull("aws_{default_,}network_acl.{egress,ingress}.{ipv6_,}cidr_block"),
  drop(`aws_opsworks_instance.{${REPORTED_BY_OPSWORKS}}`),
  emptyToNull("aws_route.destination_{ipv6_,}cidr_block"),
  routesAsBlocks(),
  emptyToNull("aws_{default_,}route_table.route.{ipv6_,}cidr_block"),
  drop("aws_s3_bucket.{arn,hosted_zone_id,website_domain,website_endpoint}"),
  drop("aws_secretsmanager_secret_rotation.tags"),
  rename("aws_spot_instance_request.instance_interruption_behaviour", "instance_interruption_behavior"),
  emptyToNull("aws_{default_vpc,vpc,vpc_ipv6_cidr_block_association}.ipv6_cidr_block"),
];

function noteProfile(place: Place): void {
  const item = place.body.argument("profile");
  if (item && item.value.constant !== "")
    place.note(item, {
      message: `From ${place.release} on, a profile that is set here wins over credentials in the environment, and fails if it has none.`,
      remedy: "If CI passes credentials in the environment, leave the profile empty there.",
      cause: "aws profile",
    });
}

function managedOnly({ body, name }: Place): void {
  if (String(body.value("type")?.constant).toUpperCase() === "UNMANAGED") body.take(name);
}

/** A disabled `lb_cookie` was the way to have no stickiness on a network load balancer. */
function noCookiesOverTcp({ body, top }: Place): void {
  const enabled = body.value("enabled");
  const isNetwork = /^(?:TCP|UDP|TCP_UDP|TLS)$/i.test(String(top.value("protocol")?.constant));
  if (isNetwork && enabled && truthOf(enabled) === false && body.value("type")?.constant === "lb_cookie")
    body.set("type", literal("source_ip"));
}
