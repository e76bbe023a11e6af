terraform {
  required_version = ">= 1.8"
  required_providers {
    aws = {
      source                = "hashicorp/aws"
      configuration_aliases = [aws.a, aws.b]
    }
    kubernetes = { source = "hashicorp/kubernetes" }
  }
  provider_meta "aws" {
    module_name = "a"
  }
  provider_meta "kubernetes" {
    module_name = "b"
  }
  encryption {
    key_provider "pbkdf2" "main" {
      passphrase = var.passphrase
    }
    method "aes_gcm" "main" {
      keys = key_provider.pbkdf2.main
    }
    state {
      method = method.aes_gcm.main
      fallback {
        method = method.unencrypted.old
      }
    }
  }
}

variable "passphrase" {
  type      = string
  sensitive = true
  ephemeral = true
  nullable  = false
  default   = "$${not} %%{a} $$ template"

  validation {
    condition     = length(var.passphrase) > 8
    error_message = "${length(var.passphrase)} is too short."
  }
  validation {
    condition     = can(regex("\\d", var.passphrase))
    error_message = "It needs a digit."
  }
}

variable "servers" {
  type = map(object({
    size = optional(number, 010)
    tags = optional(map(string), {})
  }))
  default = {}
}

variable "anything" {}

locals {
  arn    = provider::aws::arn_parse("arn:aws:iam::1:root").service
  half   = length(var.servers) / 2
  names  = [for name, server in var.servers : upper(name) if server.size > 1]
  groups = { for name, server in var.servers : server.size => name... }
  keys   = { (local.arn) = 1, 2 = "two", "a" : true, b : null, 1.5 = -1e3, local.arn = 0 }
  splats = [aws_instance.web[*].id, aws_instance.web.*.tags.Name, aws_instance.web[*].tags["a"], [1][0]]
  nested = [[1, 2][0], [[3]][0][0]]
  larger = max([1, 2]...)
  chosen = (
    local.half > 1
    ? "many"
    : !(local.half == 0) ? "one" : "none"
  )
  script = trimspace(<<-EOF
    %{for name in local.names~}
    echo $$ $${HOME} ${~name~} %%{x}
    %{~ if name == "a" }a%{ else }b%{ endif }

    %{endfor~}
    cat <<EOF
EOF
  )
  plain = <<-END-OF-TEXT
      indented
    END-OF-TEXT
  text = "%{if local.half > 1}a%{endif} $${ \u00e9"
}

resource "aws_instance" "web" {
  count    = 2
  provider = aws.a
  ami      = "ami-1"

  dynamic "ebs_block_device" {
    for_each = var.servers
    iterator = disk
    content {
      device_name = disk.key
    }
  }

  lifecycle {
    ignore_changes       = [tags["a"], ami]
    replace_triggered_by = [terraform_data.version]
    precondition {
      condition     = local.half > 0
      error_message = "None."
    }
    precondition {
      condition     = local.half < 9
      error_message = "Too many."
    }
    postcondition {
      condition     = self.ami != ""
      error_message = "No image."
    }
  }
}

resource "terraform_data" "version" {
  input = { a = true }
}

resource "kubernetes_pod" "app" {
  spec {
    container {
      resources {
        requests = {
          cpu = "100m"
        }
      }
    }
  }
}

ephemeral "aws_secretsmanager_secret_version" "key" {
  secret_id = "key"
}

module "replica" {
  source    = "git::https://example.com/replica.git"
  for_each  = toset(local.names)
  providers = { aws.a = aws.b }
  name      = each.key
}

moved {
  from = aws_instance.old[0]
  to   = module.replica["a"].aws_instance.web
}

import {
  for_each = { a = "i-1" }
  to       = aws_instance.web[each.key]
  id       = each.value
}

removed {
  from = aws_instance.gone
  lifecycle {
    destroy = false
  }
}

check "health" {
  data "aws_region" "here" {
    filter {
      name = "a"
    }
  }
  assert {
    condition     = data.aws_region.here.name != ""
    error_message = "No region."
  }
}

output "ready" {
  value = "ready: ${local.half > 1}"
  precondition {
    condition     = local.half > 0
    error_message = "None."
  }
}
