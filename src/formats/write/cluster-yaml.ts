import { dump } from 'js-yaml';
import { SizerError } from '../../core/errors.js';
import { clusterResource, policyResource } from './cluster.js';
import { type ClusterPlan, clusterName } from './names.js';

export const PROJECT_PLACEHOLDER = 'PROJECT_ID';

/** gcloud reads YAML 1.1, in which more words need quotes. `dump` quotes for every version. */
function yamlFile(importWords: string, region: string, resource: object): string {
  const body = dump(resource, { noRefs: true, lineWidth: -1, quoteStyle: 'double', skipInvalid: true });
  return `# gcloud dataproc ${importWords} --region=${region} --source=FILE\n${body}`;
}

export function clusterYaml(plan: ClusterPlan, project = PROJECT_PLACEHOLDER): string {
  const { region } = plan.prices;
  const { config, ...rest } = clusterResource(plan);
  const id = plan.cluster.autoscaling?.policy.id;
  const autoscaling = id && {
    autoscalingConfig: { policyUri: `projects/${project}/regions/${region}/autoscalingPolicies/${id}` },
  };
  return yamlFile(`clusters import ${clusterName(plan)}`, region, { ...rest, config: { ...config, ...autoscaling } });
}

export function policyYaml({ cluster, prices }: ClusterPlan): string {
  const policy = cluster.autoscaling?.policy;
  if (!policy)
    throw new SizerError('invalid-option', '--emit autoscaling-policy needs --autoscale.', { option: 'emit' });
  return yamlFile(`autoscaling-policies import ${policy.id}`, prices.region, policyResource(policy));
}
