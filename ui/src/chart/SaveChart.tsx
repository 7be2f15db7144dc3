import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { call, faultOf } from "../backend/call";
import { commands, type ChartInfo, type Query } from "../bindings";
import { FaultNotice } from "../controls/FaultNotice";
import { Field } from "../controls/Field";
import { Form } from "../controls/Form";
import { FormFoot } from "../controls/FormFoot";
import { Modal } from "../controls/Modal";
import { observable, useObserved } from "../controls/observable";
import { announce } from "../controls/toasts";
import { Choice, Row, Tick } from "../plans/fields";

const FORMATS = [
  ["png", "PNG"],
  ["svg", "SVG"],
  ["pdf", "PDF"],
] as const;

/** A paper's charts share their size, so the next one starts from the last. */
const lastForm = observable({ format: "png", width: "", height: "", titled: true });

export function SaveChart({ info, query, onClose }: { info: ChartInfo; query: Query; onClose: () => void }) {
  const [form, setForm] = useState(useObserved(lastForm));
  const pixels = (text: string) => (text === "" ? null : Math.round(Number(text)));
  const save = useMutation({
    mutationFn: () => {
      const options = {
        theme: "light" as const,
        width: pixels(form.width),
        height: pixels(form.height),
        titled: form.titled,
      };
      return call(commands.saveChart(query, info.id, options, form.format));
    },
    onSuccess: (path) => {
      if (path === null) return;
      lastForm.set(form);
      announce("Saved the chart.", path);
      onClose();
    },
  });
  const size = (side: "width" | "height", label: string) => (
    <Field
      label={label}
      data-testid={`chart-${side}`}
      type="number"
      min={240}
      max={4000}
      placeholder="automatic"
      value={form[side]}
      onEdit={(value) => setForm({ ...form, [side]: value })}
    />
  );

  return (
    <Modal shape="form" title="Save chart" subtitle={info.title} testId="save-chart-dialog" onClose={onClose}>
      <Form className="modal-form" onSubmit={() => save.mutate()}>
        <div className="modal-body stack">
          <Row>
            <Choice<string>
              label="Format"
              testId="chart-format"
              value={form.format}
              options={FORMATS}
              onChoose={(format) => setForm({ ...form, format })}
            />
            {size("width", "Width, in pixels")}
            {size("height", "Height, in pixels")}
          </Row>
          <Tick
            label="With its title and its claim"
            testId="chart-titled"
            value={form.titled}
            onEdit={(titled) => setForm({ ...form, titled })}
          />
          <p className="muted">
            The picture always says whose figures it shows, and the filter and settings that made it.
          </p>
          {save.error && <FaultNotice fault={faultOf(save.error)} />}
        </div>
        <FormFoot testId="save-chart-submit" disabled={save.isPending} onCancel={onClose}>
          Save…
        </FormFoot>
      </Form>
    </Modal>
  );
}
