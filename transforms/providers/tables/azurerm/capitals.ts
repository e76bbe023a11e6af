/** The arguments that each major compares by exact case, where the one before it ignored case, and their values. */

import { exactCase, type Rule } from "../../operations/index.ts";

type Words = Readonly<Record<string, string>>;

const IN_2: Words = {
  "application_gateway.request_routing_rule.rule_type": "Basic PathBasedRouting",
  "application_gateway.waf_configuration.rule_set_type": "OWASP Microsoft_BotManagerRuleSet",
  "application_insights.application_type": "web other java MobileCenter phone store ios Node.JS",
  "iothub.endpoint.encoding": "Avro AvroDeflate JSON",
  "iothub.sku.name": "B1 B2 B3 F1 S1 S2 S3",
  "key_vault.sku_name": "standard premium",
  "managed_disk.create_option": "Copy Empty FromImage Import Restore",
  "managed_disk.storage_account_type":
    "Standard_LRS StandardSSD_ZRS Premium_LRS Premium_ZRS StandardSSD_LRS UltraSSD_LRS",
  "maps_account.sku_name": "S0 S1 G2",
  "netapp_pool.service_level": "Premium Standard Ultra",
  "shared_image_version.target_region.storage_account_type": "Standard_LRS Standard_ZRS",
  "storage_blob.type": "Append Block Page",
};

const IN_3: Words = {
  "analysis_services_server.querypool_connection_mode": "All ReadOnly",
  "{app_service,app_service_slot}.site_config.dotnet_framework_version": "v2.0 v4.0 v5.0 v6.0",
  "{app_service,app_service_slot}.site_config.java_container": "JAVA JETTY TOMCAT",
  "{app_service,app_service_slot}.site_config.managed_pipeline_mode": "Classic Integrated",
  "{app_service,app_service_slot}.site_config.remote_debugging_version": "VS2017 VS2019",
  "app_service_certificate_order.product_type": "Standard WildCard",
  "application_gateway.backend_http_settings.cookie_based_affinity": "Enabled Disabled",
  "application_gateway.backend_http_settings.protocol": "Http Https",
  "application_gateway.frontend_ip_configuration.private_ip_address_allocation": "Dynamic Static",
  "application_gateway.http_listener.protocol": "Http Https",
  "application_gateway.private_link_configuration.ip_configuration.private_ip_address_allocation": "Dynamic Static",
  "application_gateway.probe.protocol": "Http Https",
  "application_gateway.sku.name":
    "Standard_Small Standard_Medium Standard_Large Standard_v2 WAF_Large WAF_Medium WAF_v2",
  "application_gateway.sku.tier": "Standard Standard_v2 WAF WAF_v2",
  "application_gateway.waf_configuration.firewall_mode": "Detection Prevention",
  "automation_runbook.runbook_type":
    "Graph GraphPowerShell GraphPowerShellWorkflow PowerShell Python2 Python3 PowerShellWorkflow Script",
  "automation_schedule.frequency": "Day Hour Month OneTime Week",
  "automation_schedule.monthly_occurrence.day": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
  "automation_schedule.week_days": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
  "cdn_endpoint.geo_filter.action": "Allow Block",
  "cdn_endpoint.optimization_type":
    "DynamicSiteAcceleration GeneralMediaStreaming GeneralWebDelivery LargeFileDownload VideoOnDemandMediaStreaming",
  "cdn_profile.sku": "Standard_Akamai Standard_ChinaCdn Standard_Verizon Standard_Microsoft Premium_Verizon",
  "{container_group,managed_disk}.os_type": "Windows Linux",
  "container_group.ip_address_type": "Public Private None",
  "container_group.restart_policy": "Always Never OnFailure",
  "{container_registry,eventhub_namespace,servicebus_namespace}.sku": "Basic Standard Premium",
  "cosmosdb_account.consistency_policy.consistency_level": "BoundedStaleness ConsistentPrefix Eventual Session Strong",
  "cosmosdb_account.kind": "GlobalDocumentDB MongoDB Parse",
  "cosmosdb_account.offer_type": "Standard",
  "dns_caa_record.record.tag": "issue issuewild iodef",
  "eventhub.capture_description.encoding": "Avro AvroDeflate",
  "express_route_circuit.sku.family": "MeteredData UnlimitedData",
  "express_route_circuit.sku.tier": "Basic Local Standard Premium",
  "{function_app,function_app_slot,logic_app_standard}.site_config.dotnet_framework_version": "v4.0 v5.0 v6.0",
  "{hdinsight_hadoop_cluster,hdinsight_hbase_cluster,hdinsight_interactive_query_cluster,hdinsight_kafka_cluster,hdinsight_spark_cluster}.tier":
    "Standard Premium",
  "hdinsight_interactive_query_cluster.roles.worker_node.autoscale.recurrence.schedule.days":
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
  "image.data_disk.caching": "None ReadOnly ReadWrite",
  "image.os_disk.caching": "None ReadOnly ReadWrite",
  "image.os_disk.os_state": "Generalized Specialized",
  "image.os_disk.os_type": "Linux Windows",
  "iotcentral_application.sku": "ST1 ST2 ST0",
  "key_vault.access_policy.certificate_permissions":
    "Backup Create Delete DeleteIssuers Get GetIssuers Import List ListIssuers ManageContacts ManageIssuers Purge Recover Restore SetIssuers Update",
  "key_vault.access_policy.key_permissions":
    "Backup Create Decrypt Delete Encrypt Get Import List Purge Recover Restore Sign UnwrapKey Update Verify WrapKey Release Rotate GetRotationPolicy SetRotationPolicy",
  "key_vault.access_policy.secret_permissions": "Backup Delete Get List Purge Recover Restore Set",
  "key_vault.access_policy.storage_permissions":
    "Backup Delete DeleteSAS Get GetSAS List ListSAS Purge Recover RegenerateKey Restore Set SetSAS Update",
  "key_vault_access_policy.certificate_permissions":
    "Backup Create Delete DeleteIssuers Get GetIssuers Import List ListIssuers ManageContacts ManageIssuers Purge Recover Restore SetIssuers Update",
  "key_vault_access_policy.key_permissions":
    "Backup Create Decrypt Delete Encrypt Get Import List Purge Recover Restore Sign UnwrapKey Update Verify WrapKey Release Rotate GetRotationPolicy SetRotationPolicy",
  "key_vault_access_policy.secret_permissions": "Backup Delete Get List Purge Recover Restore Set",
  "key_vault_access_policy.storage_permissions":
    "Backup Delete DeleteSAS Get GetSAS List ListSAS Purge Recover RegenerateKey Restore Set SetSAS Update",
  "key_vault_certificate.certificate_policy.key_properties.key_type": "EC EC-HSM RSA RSA-HSM oct",
  "kubernetes_cluster.network_profile.load_balancer_sku": "basic standard",
  "lb.sku": "Basic Standard Gateway",
  "{lb_nat_pool,lb_nat_rule,lb_rule}.protocol": "All Tcp Udp",
  "lb_probe.protocol": "Http Https Tcp",
  "log_analytics_datasource_windows_event.event_types": "Error Warning Information",
  "log_analytics_workspace.sku": "PerGB2018 Free PerNode Premium Standalone Standard CapacityReservation Unlimited",
  "logic_app_integration_account_batch_configuration.release_criteria.recurrence.frequency":
    "Day Hour Minute Month NotSpecified Second Week Year",
  "logic_app_standard.connection_string.type":
    "ApiHub Custom DocDb EventHub MySql NotificationHub PostgreSQL RedisCache ServiceBus SQLAzure SQLServer",
  "monitor_autoscale_setting.profile.recurrence.days": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
  "monitor_autoscale_setting.profile.rule.metric_trigger.operator":
    "Equals GreaterThan GreaterThanOrEqual LessThan LessThanOrEqual NotEquals",
  "monitor_autoscale_setting.profile.rule.metric_trigger.statistic": "Average Max Min Sum",
  "monitor_autoscale_setting.profile.rule.metric_trigger.time_aggregation": "Average Count Maximum Minimum Total Last",
  "monitor_autoscale_setting.profile.rule.scale_action.direction": "Decrease Increase",
  "monitor_autoscale_setting.profile.rule.scale_action.type":
    "ChangeCount ExactCount PercentChangeCount ServiceAllowedNextValue",
  "{mssql_database,sql_database,sql_server}.threat_detection_policy.state": "Disabled Enabled New",
  "{mssql_database,sql_database}.threat_detection_policy.disabled_alerts":
    "Sql_Injection Sql_Injection_Vulnerability Access_Anomaly",
  "{mssql_database,sql_database}.threat_detection_policy.email_account_admins": "Disabled Enabled",
  "mssql_elasticpool.sku.family": "Gen4 Gen5 Fsv2 DC",
  "mssql_elasticpool.sku.name":
    "BasicPool StandardPool PremiumPool GP_Gen4 GP_Gen5 GP_Fsv2 GP_DC BC_Gen4 BC_Gen5 BC_DC HS_Gen5",
  "mssql_elasticpool.sku.tier": "Basic Standard Premium GeneralPurpose BusinessCritical Hyperscale",
  "mssql_server_security_alert_policy.state": "Disabled Enabled New",
  "network_interface.ip_configuration.private_ip_address_allocation": "Dynamic Static",
  "network_security_group.security_rule.access": "Allow Deny",
  "network_security_group.security_rule.direction": "Inbound Outbound",
  "network_security_group.security_rule.protocol": "* Tcp Udp Icmp Ah Esp",
  "network_security_rule.access": "Allow Deny",
  "network_security_rule.direction": "Inbound Outbound",
  "network_security_rule.protocol": "* Tcp Udp Icmp Ah Esp",
  "notification_hub_namespace.namespace_type": "Messaging NotificationHub",
  "policy_definition.policy_type": "BuiltIn Custom NotSpecified Static",
  "{public_ip,public_ip_prefix}.ip_version": "IPv4 IPv6",
  "public_ip.sku": "Basic Standard",
  "recovery_services_vault.sku": "RS0 Standard",
  "redis_cache.redis_configuration.maxmemory_policy":
    "allkeys-lfu allkeys-lru allkeys-random noeviction volatile-lru volatile-lfu volatile-random volatile-ttl",
  "redis_cache.sku_name": "Basic Standard Premium",
  "redis_linked_server.server_role": "Primary Secondary",
  "route.next_hop_type": "VirtualNetworkGateway VnetLocal Internet VirtualAppliance None",
  "route_table.route.next_hop_type": "VirtualNetworkGateway VnetLocal Internet VirtualAppliance None",
  "security_center_automation.action.type": "logicapp loganalytics eventhub",
  "security_center_automation.source.rule_set.rule.operator":
    "Contains EndsWith Equals GreaterThan GreaterThanOrEqualTo LesserThan LesserThanOrEqualTo NotEquals StartsWith",
  "security_center_automation.source.rule_set.rule.property_type": "Integer String Boolean Number",
  "servicebus_subscription_rule.filter_type": "SqlFilter CorrelationFilter",
  "servicebus_topic.status": "Active Disabled",
  "snapshot.create_option": "Copy Import",
  "sql_database.create_mode":
    "Copy Default NonReadableSecondary OnlineSecondary PointInTimeRestore Recovery Restore RestoreLongTermRetentionBackup",
  "sql_database.edition":
    "Basic Business BusinessCritical DataWarehouse Free GeneralPurpose Hyperscale Premium PremiumRS Standard Stretch System System2 Web",
  "sql_database.import.authentication_type": "ADPassword SQL",
  "sql_database.import.operation_mode": "Import",
  "sql_database.import.storage_key_type": "StorageAccessKey SharedAccessKey",
  "sql_managed_instance.license_type": "LicenseIncluded BasePrice",
  "sql_server.threat_detection_policy.disabled_alerts":
    "Sql_Injection Sql_Injection_Vulnerability Access_Anomaly Data_Exfiltration Unsafe_Action",
  "storage_account.access_tier": "Cool Hot",
  "storage_account.account_kind": "Storage BlobStorage BlockBlobStorage FileStorage StorageV2",
  "storage_account.account_replication_type": "LRS ZRS GRS RAGRS GZRS RAGZRS",
  "storage_account.account_tier": "Standard Premium",
  "storage_account.network_rules.bypass": "AzureServices Logging Metrics None",
  "{synapse_sql_pool_security_alert_policy,synapse_workspace_security_alert_policy}.policy_state":
    "Disabled Enabled New",
  "template_deployment.deployment_mode": "Complete Incremental",
  "traffic_manager_profile.monitor_config.protocol": "HTTP HTTPS TCP",
  "traffic_manager_profile.profile_status": "Enabled Disabled",
  "{virtual_machine,virtual_machine_scale_set}.license_type": "Windows_Client Windows_Server",
  "virtual_machine.os_profile_windows_config.winrm.protocol": "HTTP HTTPS",
  "virtual_machine.storage_data_disk.managed_disk_type": "Premium_LRS Standard_LRS StandardSSD_LRS UltraSSD_LRS",
  "virtual_machine.storage_os_disk.os_type": "Linux Windows",
  "virtual_machine_data_disk_attachment.caching": "None ReadOnly ReadWrite",
  "virtual_machine_data_disk_attachment.create_option": "Attach Empty",
  "virtual_machine_scale_set.priority": "Low Regular",
  "virtual_machine_scale_set.storage_profile_data_disk.managed_disk_type": "Premium_LRS Standard_LRS StandardSSD_LRS",
  "virtual_machine_scale_set.storage_profile_os_disk.managed_disk_type": "Premium_LRS Standard_LRS StandardSSD_LRS",
  "virtual_machine_scale_set.upgrade_policy_mode": "Automatic Manual Rolling",
  "virtual_network_gateway.sku":
    "Basic Standard HighPerformance UltraPerformance ErGw1AZ ErGw2AZ ErGw3AZ VpnGw1 VpnGw2 VpnGw3 VpnGw4 VpnGw5 VpnGw1AZ VpnGw2AZ VpnGw3AZ VpnGw4AZ VpnGw5AZ",
  "virtual_network_gateway.type": "ExpressRoute Vpn",
  "virtual_network_gateway.vpn_client_configuration.vpn_client_protocols": "IkeV2 OpenVPN SSTP",
  "virtual_network_gateway.vpn_type": "RouteBased PolicyBased",
  "virtual_network_gateway_connection.ipsec_policy.dh_group":
    "DHGroup1 DHGroup14 DHGroup2 DHGroup2048 DHGroup24 ECP256 ECP384 None",
  "virtual_network_gateway_connection.ipsec_policy.ike_encryption": "AES128 AES192 AES256 DES DES3 GCMAES128 GCMAES256",
  "virtual_network_gateway_connection.ipsec_policy.ike_integrity": "GCMAES128 GCMAES256 MD5 SHA1 SHA256 SHA384",
  "virtual_network_gateway_connection.ipsec_policy.ipsec_encryption":
    "AES128 AES192 AES256 DES DES3 GCMAES128 GCMAES192 GCMAES256 None",
  "virtual_network_gateway_connection.ipsec_policy.ipsec_integrity": "GCMAES128 GCMAES192 GCMAES256 MD5 SHA1 SHA256",
  "virtual_network_gateway_connection.ipsec_policy.pfs_group": "ECP256 ECP384 None PFS1 PFS14 PFS2 PFS2048 PFS24 PFSMM",
  "virtual_network_gateway_connection.type": "ExpressRoute IPsec Vnet2Vnet",
};

const IN_4: Words = {
  "automation_software_update_configuration.linux.reboot": "Always IfRequired Never RebootOnly",
  "automation_software_update_configuration.schedule.advanced_week_days":
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
  "automation_software_update_configuration.schedule.frequency": "OneTime Hour Day Week Month",
  "automation_software_update_configuration.windows.reboot": "Always IfRequired Never RebootOnly",
  "data_factory_linked_service_sftp.authentication_type": "Basic MultiFactor SshPublicKey",
  "log_analytics_linked_storage_account.data_source_type": "CustomLogs AzureWatson Query Alerts Ingestion",
  "redis_cache.family": "C P",
};

export function exactCases(major: 2 | 3 | 4): Rule[] {
  return Object.entries({ 2: IN_2, 3: IN_3, 4: IN_4 }[major]).map(([at, words]) => exactCase(`azurerm_${at}`, words));
}
