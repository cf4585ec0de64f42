export type Observation<_Options, _View> = undefined;
