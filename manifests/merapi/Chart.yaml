apiVersion: v2
name: merapi
description: Batch and GPU scheduling for Kubernetes, through Volcano's APIs
type: application
version: 0.1.0
appVersion: 0.1.0
