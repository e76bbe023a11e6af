#!/bin/sh
# Takes the state of each root module below, in every workspace, to the migrated code.
# Run it in the folder where it was made. Each phase checks everything before it writes, and is safe to run again.
#
#   1. sh THIS before    On the OLD code: checks for drift, backs up, and renames.
#   2.                   Put the new code in place. Nobody else may apply from 1 until 4 is done.
#   3. sh THIS after     Validates the code, converts the states, and plans. The old engine cannot read them any more.
#   4. sh THIS apply     Stores the new form, producers first. It refuses a plan that adds or destroys.
#
#      sh THIS rollback  The way back, on the OLD code: restores every backup, and proves it with a plan.
#
# Name roots after the phase to take only those. Name the engines in TFLIFT_OLD and TFLIFT_NEW. Give -backend-config in
# TF_CLI_ARGS_init, and variables in TF_CLI_ARGS_plan. States hold secrets, so backups and logs go to ~/tflift-backups,
# or to TFLIFT_BACKUPS.
set -euf
