import type { Figure, SystemId } from "../bindings";
import { Select } from "../controls/Select";
import { hasRows } from "../figure/basis";

export function systemOf(figure: Figure): SystemId {
  return { dataset: figure.dataset, system: figure.system, reported: !hasRows(figure) };
}

type Props = { ids: SystemId[]; selected: SystemId; onSelect: (id: SystemId) => void };

export function SystemPicker({ ids, selected, onSelect }: Props) {
  const keyOf = ({ dataset, system, reported = false }: SystemId) => JSON.stringify([dataset, system, reported]);
  const datasets = [...new Set(ids.map(({ dataset }) => dataset))];
  const options = (dataset: string) =>
    ids
      .filter((id) => id.dataset === dataset)
      .map((id) => (
        <option key={keyOf(id)} value={keyOf(id)}>
          {id.system}
          {id.reported && " (reported)"}
        </option>
      ));
  return (
    <label className="picker-label">
      Showing
      <Select
        data-testid="focus"
        value={keyOf(selected)}
        onChoose={(key) => onSelect(ids.find((id) => keyOf(id) === key) ?? selected)}
      >
        {datasets.map((dataset) =>
          datasets.length > 1 ? (
            <optgroup key={dataset} label={dataset}>
              {options(dataset)}
            </optgroup>
          ) : (
            options(dataset)
          ),
        )}
      </Select>
    </label>
  );
}
