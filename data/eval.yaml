name: ClerkBench
description: Can a language model do a clerk's paperwork exactly?
evaluation_framework: clerkbench
tasks:
- id: all
  config: all
  split: test
- id: ration_reconciliation
  config: ration_reconciliation
  split: test
- id: register_recovery
  config: register_recovery
  split: test
- id: scheme_identification
  config: scheme_identification
  split: test
- id: scheme_ranking
  config: scheme_ranking
  split: test
- id: form_filling
  config: form_filling
  split: test
- id: invoice_extraction
  config: invoice_extraction
  split: test
- id: invoice_audit
  config: invoice_audit
  split: test
- id: payment_matching
  config: payment_matching
  split: test
- id: easy
  config: easy
  split: test
- id: medium
  config: medium
  split: test
- id: hard
  config: hard
  split: test
- id: scan
  config: scan
  split: test
- id: scan-ration_reconciliation
  config: scan
  split: test
- id: scan-form_filling
  config: scan
  split: test
- id: scan-invoice_extraction
  config: scan
  split: test
- id: scan-invoice_audit
  config: scan
  split: test
- id: scan-easy
  config: scan
  split: test
- id: scan-medium
  config: scan
  split: test
- id: scan-hard
  config: scan
  split: test
- id: agent
  config: agent
  split: test
- id: agent-scheme_interview
  config: agent
  split: test
- id: agent-payables_desk
  config: agent
  split: test
- id: agent-easy
  config: agent
  split: test
- id: agent-medium
  config: agent
  split: test
- id: agent-hard
  config: agent
  split: test
